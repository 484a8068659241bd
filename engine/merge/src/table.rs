//! Versions of a scene side by side: a row for each id, a column for each version.

use std::{borrow::Cow, sync::Arc};

use diorama_scene::{
    ObjectId, Registry,
    json::{self, TextError},
    text::{self, Outline},
};
use rayon::prelude::*;

use crate::{MergeError, Side};

const SIDES: [Side; 3] = [Side::Base, Side::Ours, Side::Theirs];

pub(crate) struct Table<'a, const N: usize> {
    pub settings: [json::Object; N],
    /// Sorted by id.
    pub rows: Vec<Row<'a, N>>,
}

pub(crate) struct Row<'a, const N: usize> {
    pub id: ObjectId,
    /// As the files have them if all are the same, and otherwise as saving writes them. So texts differ
    /// only where objects do.
    texts: [Option<Cow<'a, str>>; N],
}

impl<'a, const N: usize> Table<'a, N> {
    pub fn new(registry: &Arc<Registry>, files: [&'a str; N]) -> Result<Self, MergeError> {
        let parsed: Vec<_> = files.par_iter().map(|file| Outline::parse(file)).collect();
        let outlines = (parsed.into_iter().zip(SIDES))
            .map(|(outline, side)| outline.map_err(|error| MergeError { side, error }))
            .collect::<Result<Vec<_>, _>>()?;
        Self::of(registry, files, &outlines)
    }

    /// The same by [`Outline::split`]. Rows that are alike in every file have not been checked.
    pub fn unchecked(registry: &Arc<Registry>, files: [&'a str; N]) -> Option<Self> {
        let outlines = files.iter().map(|file| Outline::split(file)).collect::<Option<Vec<_>>>()?;
        Self::of(registry, files, &outlines).ok()
    }

    fn of(
        registry: &Arc<Registry>,
        files: [&'a str; N],
        outlines: &[Outline<'a>],
    ) -> Result<Self, MergeError> {
        let mut rests: [&[(ObjectId, &str)]; N] = std::array::from_fn(|column| &*outlines[column].objects);
        let mut rows = Vec::with_capacity(rests[0].len());
        while let Some(id) = rests.iter().filter_map(|rest| Some(rest.first()?.0)).min() {
            let texts = rests.each_mut().map(|rest| {
                let (_, text) = rest.first().filter(|(next, _)| *next == id)?;
                *rest = &rest[1..];
                Some(Cow::Borrowed(*text))
            });
            rows.push(Row { id, texts });
        }

        if let Some((column, error)) = rows.par_iter_mut().find_map_first(|row| row.tidy(registry).err()) {
            // Loading the whole file places the fault in the file, rather than in the object.
            let error = text::read_scene(registry, files[column]).err().unwrap_or(error);
            return Err(MergeError { side: SIDES[column], error });
        }
        // Through text, so that 1.0 and 1 are equal.
        let settings =
            std::array::from_fn(|column| crate::fields::parse(&json::to_line(&outlines[column].settings)));
        Ok(Table { settings, rows })
    }

    pub fn index_of(&self, id: ObjectId) -> Option<usize> {
        self.rows.binary_search_by_key(&id, |row| row.id).ok()
    }
}

impl<const N: usize> Row<'_, N> {
    pub fn texts(&self) -> [Option<&str>; N] {
        self.texts.each_ref().map(Option::as_deref)
    }

    pub fn differs(&self) -> bool {
        self.texts[1..].iter().any(|text| *text != self.texts[0])
    }

    fn tidy(&mut self, registry: &Registry) -> Result<(), (usize, TextError)> {
        if !self.differs() {
            return Ok(());
        }
        let written = self.texts.clone();
        for (column, text) in written.iter().enumerate() {
            let Some(object) = text else { continue };
            self.texts[column] = match written[..column].iter().position(|earlier| earlier == text) {
                Some(earlier) => self.texts[earlier].clone(),
                None => {
                    let record =
                        text::read_object(registry, self.id, object).map_err(|error| (column, error))?;
                    Some(text::object_text(registry, &record).into())
                }
            };
        }
        Ok(())
    }
}
