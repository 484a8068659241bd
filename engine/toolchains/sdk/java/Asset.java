package diorama;

/** The path of one of the project's files, which follows it when it is moved. */
public record Asset(String path) {}
