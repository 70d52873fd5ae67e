// needs: org.apache.tika:tika-core:2.9.2
// needs: org.apache.tika:tika-parsers-standard-package:2.9.2
// prints: Quarterly
import java.io.*;
import org.apache.poi.xwpf.usermodel.XWPFDocument;
import org.apache.spark.sql.SparkSession;
import org.apache.tika.Tika;

class Use {
    static Object run(SparkSession spark, String folder) throws Exception {
        var bytes = new ByteArrayOutputStream();
        try (var document = new XWPFDocument()) {
            document.createParagraph().createRun().setText("Quarterly");
            document.write(bytes);
        }
        return new Tika().parseToString(new ByteArrayInputStream(bytes.toByteArray())).strip();
    }
}
