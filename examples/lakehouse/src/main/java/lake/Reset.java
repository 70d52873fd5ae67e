package lake;

import java.io.IOException;

public final class Reset {
    public static void main(String[] args) throws IOException {
        Lake.stock(args[0]).delete();
    }
}
