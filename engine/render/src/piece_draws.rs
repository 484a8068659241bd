//! The draws of generated geometry, whose pieces bring their own models and may have many copies.

use crate::draw_list::{Draw, DrawList, Sight};
use crate::mirror::Mirror;

impl DrawList {
    /// Lists the pieces among `slots`. Gives the draws of their coats of paint, which go before all that is
    /// transparent, and of what is transparent itself, with the slot of each.
    pub(crate) fn list_pieces(
        &mut self,
        mirror: &Mirror,
        sight: &Sight,
        slots: &[u32],
        listed: &mut Vec<u32>,
    ) -> (Vec<Draw>, Vec<(u32, Draw)>) {
        let pieces = slots.iter().filter_map(|&slot| mirror.piece(slot));
        let mut pieces: Vec<_> =
            pieces.map(|(object, piece)| (object, piece, sight.level(mirror, object))).collect();
        pieces.sort_unstable_by_key(|(object, piece, level)| (object.id, piece.kind, *level, piece.key));
        let (mut coats, mut transparent) = (Vec::new(), Vec::new());
        for run in pieces.chunk_by(|a, b| (a.0.model, a.0.mirrored, a.2) == (b.0.model, b.0.mirrored, b.2)) {
            let (first, (object, piece, level)) = (listed.len(), run[0]);
            listed.extend(run.iter().flat_map(|(object, piece, _)| object.slot..object.slot + piece.copies));
            self.object_count += listed.len() - first;
            for (index, part) in mirror.models.get(object.model).parts.iter().enumerate() {
                let draw = || Draw {
                    model: object.model,
                    part: index,
                    mirrored: object.mirrored != part.mirrored,
                    level,
                    instances: first as u32..listed.len() as u32,
                };
                match (part.material.blended, piece.is_coated) {
                    (false, _) => self.opaque.push(draw()),
                    (true, true) => coats.push(draw()),
                    (true, false) => transparent.extend(listed[first..].iter().map(|&slot| (slot, draw()))),
                }
            }
        }
        (coats, transparent)
    }
}
