mod history;
mod journal;
mod support;
mod table;
mod transactions;
