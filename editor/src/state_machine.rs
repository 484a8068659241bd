//! What the editor as a whole is doing.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ApplicationStateMachine {
    MainMenu,
    Editing,
    /// The game runs, with the editor's tools live on it.
    Debugging,
    Playing,
    Exiting,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signal {
    ProjectOpened,
    Play,
    Debug,
    Stop,
    CloseProject,
    Quit,
}

impl ApplicationStateMachine {
    /// A signal that makes no sense in a state leaves it as it is.
    pub fn next(self, signal: Signal) -> Self {
        use ApplicationStateMachine::*;
        match (self, signal) {
            (Exiting, _) | (_, Signal::Quit) => Exiting,
            (MainMenu, Signal::ProjectOpened) => Editing,
            (MainMenu, _) | (_, Signal::ProjectOpened) => self,
            (_, Signal::Play) => Playing,
            (_, Signal::Debug) => Debugging,
            (_, Signal::Stop) => Editing,
            (_, Signal::CloseProject) => MainMenu,
        }
    }

    pub fn is_running_game(self) -> bool {
        matches!(self, Self::Playing | Self::Debugging)
    }
}

#[cfg(test)]
mod tests {
    use super::{ApplicationStateMachine::*, Signal::*};

    #[test]
    fn a_game_needs_a_project_and_nothing_follows_exiting() {
        let walk = [
            (Play, MainMenu),
            (ProjectOpened, Editing),
            (Play, Playing),
            (Debug, Debugging),
            (ProjectOpened, Debugging),
            (Stop, Editing),
            (Debug, Debugging),
            (CloseProject, MainMenu),
            (Quit, Exiting),
            (ProjectOpened, Exiting),
        ];
        walk.into_iter().fold(MainMenu, |state, (signal, expected)| {
            assert_eq!(state.next(signal), expected, "{state:?} on {signal:?}");
            expected
        });
    }
}
