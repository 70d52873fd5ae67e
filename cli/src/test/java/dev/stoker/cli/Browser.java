package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.openqa.selenium.By;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.remote.RemoteWebDriver;

/** The installed Chromium, headless, which can reach loopback alone. Pages change by themselves, so each step waits. */
final class Browser implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    final RemoteWebDriver driver;
    private final ChromeDriverService service;

    /** Without a browser it skips the tests, unless {@code STOKER_TEST_NEEDS_BROWSER} makes that a failure. */
    Browser() throws IOException {
        File chromium = installed("chromium");
        service = new ChromeDriverService.Builder()
                .usingDriverExecutable(installed("chromedriver"))
                .usingAnyFreePort()
                .build();
        service.start();
        ChromeOptions options = new ChromeOptions()
                .setBinary(chromium)
                .addArguments(
                        "--headless",
                        "--no-sandbox",
                        "--disable-gpu",
                        "--disable-dev-shm-usage",
                        "--disable-background-networking",
                        "--no-proxy-server",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                        "--window-size=1280,1130");
        driver = new RemoteWebDriver(service.getUrl(), options, false);
    }

    private static File installed(String program) {
        for (String folder : System.getenv("PATH").split(File.pathSeparator)) {
            if (new File(folder, program).canExecute()) {
                return new File(folder, program);
            }
        }
        String reason =
                "the tests of the web UI need `" + program + "`; on Debian, install chromium and chromium-driver";
        assertThat(System.getenv("STOKER_TEST_NEEDS_BROWSER")).as(reason).isNull();
        System.err.println("Skipped: " + reason);
        return abort(reason);
    }

    /** Clicks the link, button or summary with this text or label. */
    Browser press(String words) throws Exception {
        return click(By.xpath("//*[self::a or self::button or self::summary][normalize-space()='" + words
                + "' or @aria-label='" + words + "']"));
    }

    Browser click(By target) throws Exception {
        return eventually(() -> driver.findElement(target).click());
    }

    Browser type(String field, String text) throws Exception {
        return eventually(() -> {
            field(field).clear();
            field(field).sendKeys(text);
        });
    }

    Browser choose(String field, String value) throws Exception {
        return click(By.cssSelector("select[name='" + field + "'] option[value='" + value + "']"));
    }

    Browser confirm() throws Exception {
        return eventually(() -> driver.switchTo().alert().accept());
    }

    WebElement field(String name) {
        return driver.findElement(By.name(name));
    }

    String text(String selector) {
        return driver.findElement(By.cssSelector(selector)).getText();
    }

    List<WebElement> all(String selector) {
        return driver.findElements(By.cssSelector(selector));
    }

    Browser shows(String selector, String... parts) throws Exception {
        return eventually(() -> assertThat(text(selector)).contains(parts));
    }

    /** What the console has gained, but for the statuses of pages that report a problem. */
    List<String> complaints() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .filter(message -> !message.contains("the server responded with a status of 4"))
                .toList();
    }

    Browser resize(int width, int height) {
        driver.manage().window().setSize(new Dimension(width, height));
        return this;
    }

    /** Saves a picture for a person to look at, if {@code STOKER_TEST_SCREENSHOTS} names a folder. */
    Browser picture(String name) throws IOException {
        String folder = System.getenv("STOKER_TEST_SCREENSHOTS");
        if (folder != null) {
            Files.write(
                    Files.createDirectories(Path.of(folder)).resolve(name + ".png"),
                    driver.getScreenshotAs(OutputType.BYTES));
        }
        return this;
    }

    private Browser eventually(Runnable step) throws Exception {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (true) {
            try {
                step.run();
                return this;
            } catch (WebDriverException | AssertionError notYet) {
                if (Instant.now().isAfter(deadline)) {
                    throw new AssertionError("on " + driver.getCurrentUrl() + ":\n" + text("body"), notYet);
                }
                Thread.sleep(150);
            }
        }
    }

    @Override
    public void close() {
        try {
            driver.quit();
        } finally {
            service.stop();
        }
    }
}
