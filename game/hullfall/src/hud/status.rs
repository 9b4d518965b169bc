//! The score, the health bar and the crosshair.

use bevy::prelude::*;

use super::{panel, words};
use crate::palette;
use crate::session::Session;

#[derive(Component)]
pub(super) struct Score;

#[derive(Component)]
pub(super) struct Health;

pub(super) fn spawn(mut commands: Commands) {
    let round = BorderRadius::all(px(4));
    let corner = Node {
        position_type: PositionType::Absolute,
        left: px(14),
        top: px(14),
        flex_direction: FlexDirection::Column,
        row_gap: px(5),
        ..default()
    };
    let fill = (Health, Node { border_radius: round, ..default() }, BackgroundColor(palette::MINT));
    let track = (
        Node { width: px(140), height: px(6), border_radius: round, ..default() },
        BackgroundColor(palette::DIM.with_alpha(0.2)),
    );
    commands
        .spawn((panel(corner), children![(Score, words("", 17.0, palette::GOLD)), (track, children![fill])]));

    let screen = Node {
        width: percent(100),
        height: percent(100),
        justify_content: JustifyContent::Center,
        align_items: AlignItems::Center,
        ..default()
    };
    let dot =
        Node { width: px(7), height: px(7), border: UiRect::all(px(1)), border_radius: round, ..default() };
    commands
        .spawn((screen, children![(dot, BackgroundColor(palette::PAPER), BorderColor::all(palette::PANEL))]));
}

pub(super) fn update(
    session: Res<Session>,
    mut score: Single<&mut Text, With<Score>>,
    bar: Single<(&mut Node, &mut BackgroundColor), With<Health>>,
) {
    let arena = session.arena();
    score.set_if_neq(Text::new(match (arena.chain(), session.goals.score(&session.level().scene)) {
        (Some(chain), _) => format!("Sphere {}/{}", arena.zone() + 1, chain.count()),
        (None, (_, 0)) => "Health".to_owned(),
        (None, (found, all)) => format!("Stars {found}/{all}"),
    }));
    let ((mut node, mut color), health) = (bar.into_inner(), session.player().character.health);
    if node.width != percent(health) {
        (node.width, color.0) =
            (percent(health), palette::DANGER.mix(&palette::MINT, (health / 100.0).powi(2)));
    }
}
