mod changing;
mod preferences;
mod reading;
