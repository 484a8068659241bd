//! The places in OBJ and MTL text that name other files. The rest of those formats is the converter's.

use std::ops::Range;

/// Names in older formats are UTF-8 by luck, and otherwise most often Windows-1252.
pub fn decode_name(bytes: &[u8]) -> String {
    str::from_utf8(bytes)
        .map_or_else(|_| encoding_rs::WINDOWS_1252.decode(bytes).0.into_owned(), str::to_owned)
}

/// Where each file name is in the text of an MTL file, or else of an OBJ file.
pub(crate) fn names(text: &[u8], is_library: bool) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let body = text.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(text);
    for line in body.split(|&byte| matches!(byte, b'\n' | b'\r')) {
        let (keyword, rest) = first_word(line.trim_ascii());
        if is_library && is_map(keyword) {
            found.push(after_options(rest));
        } else if !is_library && keyword == b"mtllib" {
            found.extend(libraries(rest));
        }
    }
    let range = |name: &[u8]| {
        let name = name.strip_prefix(b"\"").and_then(|name| name.strip_suffix(b"\"")).unwrap_or(name);
        let start = name.as_ptr().addr() - text.as_ptr().addr();
        start..start + name.len()
    };
    found.into_iter().filter(|name| !name.is_empty()).map(range).collect()
}

fn first_word(text: &[u8]) -> (&[u8], &[u8]) {
    let (word, rest) = text.split_at(text.iter().position(u8::is_ascii_whitespace).unwrap_or(text.len()));
    (word, rest.trim_ascii_start())
}

fn is_map(keyword: &[u8]) -> bool {
    let keyword = keyword.to_ascii_lowercase();
    keyword.starts_with(b"map_") || matches!(&*keyword, b"bump" | b"norm" | b"disp" | b"decal" | b"refl")
}

/// `a b.png` of `-s 1 1 -clamp on a b.png`.
fn after_options(mut text: &[u8]) -> &[u8] {
    let is_number = |word: &[u8]| str::from_utf8(word).is_ok_and(|word| word.parse::<f32>().is_ok());
    loop {
        let (option, rest) = first_word(text);
        let more_numbers = match option {
            b"-o" | b"-s" | b"-t" => 2,
            b"-mm" => 1,
            b"-bm" | b"-blendu" | b"-blendv" | b"-boost" | b"-cc" | b"-clamp" | b"-imfchan" | b"-texres"
            | b"-type" => 0,
            _ => return text,
        };
        text = first_word(rest).1;
        for _ in 0..more_numbers {
            if let (word, rest @ [_, ..]) = first_word(text)
                && is_number(word)
            {
                text = rest;
            }
        }
    }
}

/// Spaces separate libraries by the format, and are part of one name in what exporters write.
fn libraries(mut text: &[u8]) -> Vec<&[u8]> {
    let mut names = Vec::new();
    while let Some(start) = text.windows(5).position(|run| run.eq_ignore_ascii_case(b".mtl ")) {
        names.push(&text[..start + 4]);
        text = text[start + 4..].trim_ascii_start();
    }
    names.push(text);
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &[u8], is_library: bool) -> Vec<String> {
        names(text, is_library).into_iter().map(|name| decode_name(&text[name])).collect()
    }

    #[test]
    fn names_are_found_among_options_spaces_and_quotes() {
        let library =
            b"newmtl a\r\n map_Kd -s 2 2 -clamp on a b.png\r\nbump -bm 1 \"stra\xDFe.tga\"\nmap_d\nKd 1 1 1";
        assert_eq!(found(library, true), ["a b.png", "straße.tga"]);
        assert_eq!(found(b"# mtllib x\nmtllib my set.mtl b.MTL\nv 0 0 0", false), ["my set.mtl", "b.MTL"]);
    }
}
