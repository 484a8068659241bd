mod contents;
mod project;
mod replacing;
mod shipping;
