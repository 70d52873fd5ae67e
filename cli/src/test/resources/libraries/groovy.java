// needs: org.apache.groovy:groovy:4.0.28
// needs: joda-time:joda-time:2.14.0
// prints: true 2027-01-02
import groovy.lang.GroovyShell;
import org.apache.spark.sql.SparkSession;
import org.joda.time.LocalDate;

class Use {
    static Object run(SparkSession spark, String directory) throws Exception {
        GroovyShell shell = new GroovyShell();
        shell.setVariable("day", new LocalDate(2027, 1, 1));
        return shell.evaluate("import org.joda.time.*\n\"${day instanceof LocalDate} ${day.plus(Days.ONE)}\"");
    }
}
