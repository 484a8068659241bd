package part;

public final class Name {
    public static final String FILE = "data/name.txt";

    private Name() {}
}
