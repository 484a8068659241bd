package diorama;

/** In sRGB, from 0 to 1. */
public record Color(float r, float g, float b, float a) {
    public static final Color WHITE = new Color(1, 1, 1, 1);
}
