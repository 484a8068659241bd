//! The text of a map. A brush that cannot be read is skipped with a warning, and the rest goes on.

use std::collections::BTreeSet;

use glam::{DVec2, DVec3};

#[derive(Debug, Default)]
pub struct Map {
    pub entities: Vec<Entity>,
    /// Each starts with its line.
    pub warnings: Vec<String>,
}

#[derive(Debug, Default)]
pub struct Entity {
    pub properties: Vec<(String, String)>,
    pub brushes: Vec<Brush>,
}

#[derive(Debug)]
pub struct Brush {
    pub line: usize,
    pub faces: Vec<Face>,
}

/// In Quake's units and axes.
#[derive(Debug)]
pub struct Face {
    /// Clockwise from outside.
    pub points: [DVec3; 3],
    pub texture: String,
    /// Given only by Valve 220.
    pub axes: Option<[DVec3; 2]>,
    /// In pixels.
    pub offset: DVec2,
    pub rotation_degrees: f64,
    pub scale: DVec2,
}

impl Entity {
    /// Of a key that is given twice, the later value.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.properties.iter().rev().find(|(known, _)| known == key).map(|(_, value)| value.as_str())
    }

    pub fn class(&self) -> &str {
        self.get("classname").unwrap_or_default()
    }

    /// The first `N` numbers of a value, if it has as many that a level could hold.
    pub fn numbers<const N: usize>(&self, key: &str) -> Option<[f64; N]> {
        let numbers = self.get(key)?.split_whitespace().take(N).map(|word| word.parse().ok().filter(is_sane));
        numbers.collect::<Option<Vec<f64>>>()?.try_into().ok()
    }
}

impl Map {
    /// Those that are drawn.
    pub fn texture_names(&self) -> BTreeSet<&str> {
        let faces = self.entities.iter().flat_map(|entity| &entity.brushes).flat_map(|brush| &brush.faces);
        let names: BTreeSet<&str> = faces.map(|face| face.texture.as_str()).collect();
        names.into_iter().filter(|name| super::brushes::Texture::of(name).needs_image()).collect()
    }
}

fn is_sane(number: &f64) -> bool {
    number.abs() < 1e9
}

struct Reader<'a> {
    rest: &'a str,
    line: usize,
}

/// The error starts with the line.
pub fn parse(text: &str) -> Result<Map, String> {
    let (mut reader, mut map) =
        (Reader { rest: text.trim_start_matches('\u{feff}'), line: 1 }, Map::default());
    while reader.peek().is_some() {
        let entity =
            reader.entity(&mut map.warnings).map_err(|cause| format!("line {}: {cause}", reader.line))?;
        map.entities.push(entity);
    }
    if map.entities.is_empty() {
        Err("line 1: it holds no entities, so it is not a Quake map".into())
    } else {
        Ok(map)
    }
}

impl<'a> Reader<'a> {
    fn advance(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.line += taken.bytes().filter(|&byte| byte == b'\n').count();
        self.rest = rest;
        taken
    }

    fn until(&mut self, is_end: impl Fn(char) -> bool) -> &'a str {
        self.advance(self.rest.find(is_end).unwrap_or(self.rest.len()))
    }

    /// The next character that is neither space nor comment.
    fn peek(&mut self) -> Option<char> {
        loop {
            self.until(|it| it > ' ');
            if !self.rest.starts_with("//") && !self.rest.starts_with(';') {
                return self.rest.chars().next();
            }
            self.until(|it| it == '\n' || it == '\r');
        }
    }

    fn take(&mut self, wanted: char) -> bool {
        self.peek() == Some(wanted) && !self.advance(1).is_empty()
    }

    fn expect(&mut self, wanted: char) -> Result<(), String> {
        if self.take(wanted) { Ok(()) } else { Err(self.unexpected(&wanted.to_string())) }
    }

    fn unexpected(&self, wanted: &str) -> String {
        match self.rest.split_whitespace().next() {
            Some(word) if word.starts_with("<<<<<<<") => "git left a merge conflict here".into(),
            Some(word) => format!("expected {wanted}, not {:?}", word.chars().take(20).collect::<String>()),
            None => format!("the file ends where {wanted} should be: it may have been cut short"),
        }
    }

    fn quoted(&mut self) -> Result<String, String> {
        self.expect('"')?;
        let line = self.rest.split('\n').next().unwrap_or_default();
        // A backslash escapes a quote, unless it is the end of a Windows path.
        let is_end =
            |&(at, _): &(usize, &str)| !line[..at].ends_with('\\') || line[at + 1..].trim().is_empty();
        let (end, _) = line.match_indices('"').find(is_end).ok_or("a quote is not closed")?;
        Ok(self.advance(end + 1)[..end].replace("\\\"", "\""))
    }

    fn number(&mut self) -> Result<f64, String> {
        self.peek();
        let length = self.rest.find(|it: char| it <= ' ' || "()[]}".contains(it)).unwrap_or(self.rest.len());
        let number =
            self.rest[..length].parse().ok().filter(is_sane).ok_or_else(|| self.unexpected("a number"))?;
        self.advance(length);
        Ok(number)
    }

    fn vector(&mut self) -> Result<DVec3, String> {
        Ok(DVec3::new(self.number()?, self.number()?, self.number()?))
    }

    fn between<T>(
        &mut self,
        [open, close]: [char; 2],
        read: fn(&mut Self) -> Result<T, String>,
    ) -> Result<T, String> {
        self.expect(open)?;
        let value = read(self)?;
        self.expect(close).map(|()| value)
    }

    fn entity(&mut self, warnings: &mut Vec<String>) -> Result<Entity, String> {
        let mut entity = Entity::default();
        self.expect('{')?;
        while !self.take('}') {
            if self.peek() == Some('"') {
                entity.properties.push((self.quoted()?, self.quoted()?));
                continue;
            }
            let line = self.line;
            self.expect('{').map_err(|_| self.unexpected("a key, a brush or }"))?;
            match self.faces() {
                Ok(faces) => entity.brushes.push(Brush { line, faces }),
                Err(cause) => {
                    warnings
                        .push(format!("line {}: {cause}, so the brush of line {line} is skipped", self.line));
                    self.skip_brush();
                }
            }
        }
        Ok(entity)
    }

    fn faces(&mut self) -> Result<Vec<Face>, String> {
        let mut faces = Vec::new();
        while !self.take('}') {
            faces.push(self.face()?);
        }
        Ok(faces)
    }

    fn face(&mut self) -> Result<Face, String> {
        let mut point = || self.between(['(', ')'], Self::vector);
        let points = [point()?, point()?, point()?];
        let texture =
            if self.peek() == Some('"') { self.quoted()? } else { self.until(|it| it <= ' ').to_owned() };
        let (axes, offset) = if self.peek() == Some('[') {
            let mut axis = || self.between(['[', ']'], |it| Ok((it.vector()?, it.number()?)));
            let (across, down) = (axis()?, axis()?);
            (Some([across.0, down.0]), DVec2::new(across.1, down.1))
        } else {
            (None, DVec2::new(self.number()?, self.number()?))
        };
        let (rotation_degrees, scale) = (self.number()?, DVec2::new(self.number()?, self.number()?));
        // Quake II and Hexen II add flags.
        while self.number().is_ok() {}
        Ok(Face { points, texture, axes, offset, rotation_degrees, scale })
    }

    /// Goes past the brace that closes the brush. One that starts a texture's name is not a word of its own.
    fn skip_brush(&mut self) {
        let mut depth = 1;
        while depth > 0 && self.peek().is_some() {
            match self.until(|it| it <= ' ') {
                "{" => depth += 1,
                "}" => depth -= 1,
                _ => {}
            }
        }
    }
}
