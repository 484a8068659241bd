mod corpus;
mod edits;
mod hierarchy;
mod motion;
mod run;
mod shapes;
