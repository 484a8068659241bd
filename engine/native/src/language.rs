/// A language whose scripts are compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Language {
    Rust,
    Cpp,
    Java,
}

impl Language {
    pub const ALL: [Language; 3] = [Language::Rust, Language::Cpp, Language::Java];

    /// `None` for a file that cannot be a compiled script.
    pub fn of(path: &str) -> Option<Language> {
        Language::ALL.into_iter().find(|language| path.ends_with(language.suffix()))
    }

    pub fn name(self) -> &'static str {
        ["Rust", "C++", "Java"][self as usize]
    }

    /// How the name of a script's source ends.
    pub fn suffix(self) -> &'static str {
        [".rs", ".cpp", ".java"][self as usize]
    }

    /// How the name of what it compiles to ends.
    pub fn built_suffix(self) -> &'static str {
        if self == Language::Java { ".classes" } else { std::env::consts::DLL_SUFFIX }
    }
}
