use super::Scene;

impl Scene {
    /// Recomputes all that the scene keeps up to date, and names the first thing that differs. For tests.
    pub fn check_invariants(&self) -> Result<(), String> {
        let mut reached = 0;
        for handle in self.walk() {
            reached += 1;
            let parent = self.parent(handle);
            let world = self.world_of_parent(parent) * self.transform(handle).parent_from_local();
            let enabled = self.is_active(handle) && parent.is_none_or(|parent| self.is_enabled(parent));
            let claims = [
                ("is found by its id", self.find(self.id(handle)) == Some(handle)),
                (
                    "is in order under its parent",
                    self.child_at(parent, self.sibling_index(handle)) == Some(handle),
                ),
                ("has a finite, current world transform", world.is_finite() && world == self.world(handle)),
                ("has a current enabled flag", enabled == self.is_enabled(handle)),
                (
                    "is inside the instance that it is part of",
                    self.origin(handle)
                        .is_none_or(|origin| self.ancestors(handle).any(|it| it == origin.instance)),
                ),
            ];
            if let Some((claim, _)) = claims.iter().find(|(_, holds)| !holds) {
                return Err(format!("expected that {} {claim}", self.name_path(handle)));
            }
        }
        if reached == self.len() {
            Ok(())
        } else {
            Err(format!("{reached} of {} objects are in the tree", self.len()))
        }
    }
}
