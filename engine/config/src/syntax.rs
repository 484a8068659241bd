//! From text to a tree that knows where each value stands.

use diorama_scene::json::TextError;
use jsonc_parser::{
    CollectOptions, CommentCollectionStrategy, ParseOptions, Scanner, ScannerOptions, ast,
    errors::{ParseError, ParseErrorKind},
    tokens::{Token, TokenAndRange},
};

const MAX_DEPTH: usize = 64;

/// JSON with comments and trailing commas, and no other liberty: other tools must read these files too.
pub(crate) const DIALECT: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub(crate) struct Tree<'a> {
    pub root: ast::Object<'a>,
    /// In order, comments included.
    pub tokens: Vec<TokenAndRange<'a>>,
}

pub(crate) fn parse(text: &str) -> Result<Tree<'_>, TextError> {
    check_depth(text)?;
    let collect = CollectOptions { comments: CommentCollectionStrategy::AsTokens, tokens: true };
    let parsed =
        jsonc_parser::parse_to_ast(text, &collect, &DIALECT).map_err(|error| explain(text, &error))?;
    match parsed.value {
        Some(ast::Value::Object(root)) => Ok(Tree { root, tokens: parsed.tokens.unwrap_or_default() }),
        Some(_) => Err(TextError::at(text, text.trim_start(), "settings must be a JSON object, in { and }")),
        None => Err(TextError::at(text, text, "the file is empty")),
    }
}

/// A JSON object in the same dialect, for a file that is not settings.
pub fn parse_object(text: &str) -> Result<serde_json::Value, TextError> {
    parse(text).map(|tree| ast::Value::Object(tree.root).into())
}

pub(crate) fn error_at(text: &str, offset: usize, message: impl Into<String>) -> TextError {
    TextError::at(text, &text[text.floor_char_boundary(offset)..], message)
}

/// The parser recurses and the scanner does not, so depth is measured first.
fn check_depth(text: &str) -> Result<(), TextError> {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let mut depth = 0_usize;
    while let Ok(Some(token)) = scanner.scan() {
        match token {
            Token::OpenBrace | Token::OpenBracket => depth += 1,
            Token::CloseBrace | Token::CloseBracket => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > MAX_DEPTH {
            let message = format!("the JSON nests too deep: the limit is {MAX_DEPTH} levels");
            return Err(error_at(text, scanner.token_start(), message));
        }
    }
    Ok(())
}

fn explain(text: &str, error: &ParseError) -> TextError {
    if let Some(conflict) = TextError::merge_conflict(text) {
        return conflict;
    }
    let end = text.trim_end().len();
    let is_unclosed =
        matches!(error.kind(), ParseErrorKind::UnterminatedObject | ParseErrorKind::UnterminatedArray);
    let is_closed = text[..end].ends_with('}');
    if is_unclosed || (error.range().end >= end && !is_closed) {
        return error_at(text, end, "the text ends too soon: it may have been cut short");
    }
    let mut message = error.kind().to_string();
    if matches!(error.kind(), ParseErrorKind::UnexpectedWord | ParseErrorKind::UnexpectedToken) {
        message += ": text needs double quotes, numbers must be finite, and comments start with //";
    }
    if let Some(initial) = message.get_mut(..1) {
        initial.make_ascii_lowercase();
    }
    error_at(text, error.range().start, message)
}
