mod contents;
mod project;
mod replacing;
