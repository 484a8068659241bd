use diorama_components::{Camera, CharacterController, FollowCamera, Model, Player, PlayerView};
use diorama_scene::{Body, Transform};
use glam::Vec3;

use super::{Made, prelude::*};
use crate::tree_edits::{create, handle_of};

/// Above that of a camera with the default, so that the game looks through the player's.
const CAMERA_PRIORITY: i32 = 1;

pub(super) fn register(table: &mut Table) {
    table.add::<Create>();
}

/// Add a player with its camera, so that the level can be walked with no script.
#[derive(Deserialize, JsonSchema)]
pub struct Create {
    /// First person if left out.
    pub view: Option<PlayerView>,
    /// Where its feet are; the origin if left out.
    #[schemars(with = "Option<[f32; 3]>", extend("unit" = "m"))]
    pub position: Option<Vec3>,
}

impl Command<Workspace> for Create {
    const NAME: &'static str = "player.create";
    const ACCESS: Access = Access::Edit;
    type Output = Made;

    fn run(self, workspace: &mut Workspace) -> Result<Made> {
        let (registry, view) = (diorama_components::registry(), self.view.unwrap_or(PlayerView::FirstPerson));
        let at = |name, position| Body::named(name).with_transform(Transform::at(position));
        let camera = registry.value(Camera { priority: CAMERA_PRIORITY, ..Camera::default() });
        let children = match view {
            PlayerView::FirstPerson => vec![at("Eyes", Vec3::Y * 1.65).with(camera)],
            PlayerView::ThirdPerson => {
                let source = "builtin:capsule";
                let scale = Vec3::new(0.7, 1.8, 0.7) / workspace.assets.model(source).bounds.size();
                let figure =
                    Body::named("Figure").with_transform(Transform { scale, ..Transform::at(Vec3::Y * 0.9) });
                let follower =
                    at("Camera", Vec3::new(0.0, 1.5, 5.0)).with(registry.value(FollowCamera::default()));
                vec![figure.with(registry.value(Model { source: source.into() })), follower.with(camera)]
            }
        };
        let player = at("Player", self.position.unwrap_or_default())
            .with(registry.value(CharacterController::default()))
            .with(registry.value(Player { view, ..Player::default() }));
        let is_prefab = workspace.current.ends_with(diorama_project::PREFAB_SUFFIX);
        workspace.edit(|transaction| {
            transaction.label("Add a player");
            let parent = transaction.scene().prefab_root().filter(|_| is_prefab);
            let id = create(transaction, parent, player)?;
            let player = handle_of(transaction.scene(), id)?;
            children.into_iter().try_for_each(|child| create(transaction, Some(player), child).map(drop))?;
            Ok(Made { id })
        })
    }
}
