package diorama;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Shows a member in the inspector, under its name in snake case. Its initial value is the default. Other members are
 * kept across a reload too, if they are plain data and not transient.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.FIELD)
public @interface Field {
    String doc() default "";

    String unit() default "";

    double min() default Double.NaN;

    double max() default Double.NaN;

    /** Which component a {@link Component} is. */
    String component() default "";
}
