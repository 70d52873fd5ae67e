package dev.stoker.web;

import dev.stoker.history.Status;
import dev.stoker.ops.Trend;
import dev.stoker.report.Amounts;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One measure over a pipeline's runs, which stand at equal distances. Its axis starts at zero. */
public record Plot(String title, List<Dot> dots, List<Tick> ticks) {
    public static final int WIDTH = 1080;
    public static final int HEIGHT = 220;
    public static final int LEFT = 76;
    public static final int TOP = 28;
    public static final int BOTTOM = HEIGHT - 28;
    private static final int MOST_LABELS = 15;

    /** {@code edge} is halfway to the run before, where a change of runtime is marked. */
    public record Dot(Trend.Point point, int x, int y, int edge, String value, boolean labelled) {}

    public record Tick(int y, String label) {}

    public static List<Plot> of(List<Trend.Point> points) {
        return List.of(
                of("Time", points, Trend.Point::millis, Show::millis),
                of("Shuffle bytes", points, point -> point.totals().shuffleBytes(), Amounts::bytes));
    }

    private static Plot of(
            String title, List<Trend.Point> points, ToLongFunction<Trend.Point> measure, LongFunction<String> text) {
        long top = roundUp(points.stream().mapToLong(measure).max().orElse(0));
        double step = (double) (WIDTH - LEFT) / Math.max(1, points.size());
        int every = 1 + points.size() / MOST_LABELS;
        List<Dot> dots = new ArrayList<>();
        for (Trend.Point point : points) {
            long value = measure.applyAsLong(point);
            int index = dots.size();
            dots.add(new Dot(
                    point,
                    (int) (LEFT + step * (index + 0.5)),
                    height(value, top),
                    (int) (LEFT + step * index),
                    text.apply(value),
                    index % every == 0));
        }
        List<Tick> ticks = Stream.of(0L, top / 2, top)
                .map(value -> new Tick(height(value, top), text.apply(value)))
                .toList();
        return new Plot(title, dots, ticks);
    }

    /** Through the runs that succeeded; one that was cut short says nothing of the pipeline's cost. */
    public String line() {
        return dots.stream()
                .filter(dot -> dot.point().run().status() == Status.SUCCEEDED)
                .map(dot -> dot.x() + "," + dot.y())
                .collect(Collectors.joining(" "));
    }

    private static long roundUp(long most) {
        long unit = 1000;
        while (unit * 10 < most) {
            unit *= 10;
        }
        return Math.max(1, (most + unit - 1) / unit) * unit;
    }

    private static int height(long value, long top) {
        return (int) (BOTTOM - (double) (BOTTOM - TOP) * value / top);
    }
}
