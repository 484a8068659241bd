package diorama;

/** Marks a class as a group of fields. All its members are fields, and it needs a constructor with no parameters. */
public interface Group {}
