pub const FILE: &str = "data/name.txt";
