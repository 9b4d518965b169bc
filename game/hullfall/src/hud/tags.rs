//! Labels on things in the world: teammates' names, and pings. One that is out of view waits at
//! the edge of the screen on its side, since "above you" means nothing here.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_anydown::ToBevy;
use hullfall_sim::{News, PlayerId, Target};

use super::words;
use crate::figure::Troupe;
use crate::palette;
use crate::session::Session;
use crate::view::View;

/// Seconds for which a ping shows.
const PING_TIME: f32 = 6.0;
/// Pixels that a label keeps from the edges of the screen, and its width.
const MARGIN: Vec2 = Vec2::new(90.0, 115.0);
const WIDTH: f32 = 300.0;

#[derive(Default)]
pub(super) struct Tags {
    /// By player, and whether it is their ping.
    labels: BTreeMap<(PlayerId, bool), Entity>,
    pings: BTreeMap<PlayerId, (Target, f32)>,
}

fn locate(target: Target, session: &Session) -> Option<Vec3> {
    let position = match target {
        Target::Ground(solid, point) => {
            session.level().scene.solids.get(solid)?.placement.at_time(session.time()).pose.to_world(point)
        }
        Target::Body(index) => session.body(index)?.position,
        Target::Player(id) => session.figures().find(|shown| shown.figure.id == id)?.character().position,
    };
    Some(position.to_bevy())
}

/// The pixel for `point`, and the arrow that points to it if it is out of view.
fn on_screen(point: Vec3, view: &View, camera: &Camera) -> Option<(Vec2, &'static str)> {
    let (half, local) =
        (camera.logical_viewport_size()? * 0.5, view.eye.rotation.inverse() * (point - view.eye.translation));
    let scale = camera.clip_from_view().y_axis.y * half.y / (-local.z).max(1e-3);
    let offset = Vec2::new(local.x, -local.y) * scale;
    let excess = offset.abs() / (half - MARGIN).max(Vec2::ONE);
    let arrow = match excess.max_element() > 1.0 {
        true if excess.x > excess.y => {
            if offset.x > 0.0 {
                " >"
            } else {
                " <"
            }
        }
        true => {
            if offset.y > 0.0 {
                " v"
            } else {
                " ^"
            }
        }
        false => "",
    };
    Some((half + offset / excess.max_element().max(1.0), arrow))
}

pub(super) fn update(
    (session, view, troupe): (Res<Session>, Res<View>, Res<Troupe>),
    camera: Single<&Camera>,
    mut tags: Local<Tags>,
    mut labels: Query<(&mut Node, &mut Text)>,
    mut commands: Commands,
) {
    tags.pings.retain(|_, (_, left)| {
        *left -= session.dt;
        *left > 0.0
    });
    for news in &session.news {
        if let News::Pinged { player, target } = *news {
            tags.pings.insert(player, (target, PING_TIME));
        }
    }
    let name =
        |player: PlayerId| session.roster.iter().find(|(id, _)| *id == player).map_or("", |(_, name)| name);
    let names = session
        .figures()
        .skip(1)
        .filter_map(|shown| Some(((shown.figure.id, false), troupe.mark(shown.figure.id)?)));
    let pings = tags
        .pings
        .iter()
        .filter_map(|(&player, &(target, _))| Some(((player, true), locate(target, &session)?)));
    let wanted = BTreeMap::from_iter(names.chain(pings));
    tags.labels
        .extract_if(.., |key, _| !wanted.contains_key(key))
        .for_each(|(_, label)| commands.entity(label).despawn());
    for ((player, is_ping), point) in wanted {
        let label = *tags.labels.entry((player, is_ping)).or_insert_with(|| {
            let node = Node { position_type: PositionType::Absolute, width: px(WIDTH), ..default() };
            let (layout, shadow) = (
                TextLayout::default().with_justify(Justify::Center),
                TextShadow { offset: Vec2::splat(1.5), color: Color::BLACK },
            );
            commands
                .spawn((node, words("", 16.0, palette::of_player(player).lighter(0.12)), layout, shadow))
                .id()
        });
        let (Ok((mut node, mut text)), Some((pixel, arrow))) =
            (labels.get_mut(label), on_screen(point, &view, &camera))
        else {
            continue;
        };
        let metres = point.distance(session.character().position.to_bevy());
        (node.left, node.top) = (px(pixel.x - WIDTH * 0.5), px(pixel.y - if is_ping { 29.0 } else { 38.0 }));
        text.set_if_neq(Text(match is_ping {
            true => format!("{} {metres:.0} m{arrow}\n(+)", name(player)),
            false => format!("{}{arrow}", name(player)),
        }));
    }
}
