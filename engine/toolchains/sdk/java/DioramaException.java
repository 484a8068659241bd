package diorama;

/** Diorama refused a call, or a value is not of the type asked for. */
public final class DioramaException extends RuntimeException {
    private static final long serialVersionUID = 1;

    DioramaException(String message) {
        super(message);
    }
}
