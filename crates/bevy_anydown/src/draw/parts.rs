//! Gives each piece of ground and each prop a child that draws it.

use std::collections::HashSet;

use anydown::Solid;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;

use super::spawn::{Studio, pose_movers};
use crate::asset::PartOf;
use crate::{Drawing, GravityWorld, Ground, Prop, SceneTime, Scenery, SceneryPlugin};

pub(crate) fn plugin(app: &mut App) {
    if !app.is_plugin_added::<SceneryPlugin>() {
        app.add_plugins(SceneryPlugin);
    }
    app.add_systems(
        PostUpdate,
        (draw_parts, keep_time)
            .before(pose_movers)
            .before(TransformSystems::Propagate),
    );
}

/// On a child that draws this component of this entity.
#[derive(Component, Clone, Copy, PartialEq, Eq, Hash)]
enum Picture {
    Ground(Entity),
    Prop(Entity),
}

/// Makes the pictures match the parts that are enabled and not left out.
/// Those that are made in one frame, as a level's are, share their meshes and materials.
fn draw_parts(
    ground: Query<(Entity, Ref<Ground>, Option<&PartOf>)>,
    props: Query<(Entity, Ref<Prop>, Option<&PartOf>)>,
    pictures: Query<(Entity, &Picture), Allow<Disabled>>,
    world: Res<GravityWorld>,
    mut studio: Studio,
) {
    let shows_ground =
        |entity, ground: &Ground| ground.visible && world.gathered.ground_refusal(entity).is_none();
    let shows_prop = |entity| !world.refused_props.contains_key(&entity);
    let mut current = HashSet::new();
    for (entity, &picture) in &pictures {
        let is_current = match picture {
            Picture::Ground(of) => ground
                .get(of)
                .is_ok_and(|(_, ground, _)| !ground.is_changed() && shows_ground(of, &ground)),
            Picture::Prop(of) => props
                .get(of)
                .is_ok_and(|(_, prop, _)| !prop.is_changed() && shows_prop(of)),
        };
        if is_current {
            current.insert(picture);
        } else {
            studio.commands.entity(entity).try_despawn();
        }
    }

    let mut parents = Vec::new();
    let mut solids = Vec::new();
    let mut add = |picture: Picture, solid: Solid, palette_index: usize, part: Option<&PartOf>| {
        let (Picture::Ground(of) | Picture::Prop(of)) = picture;
        for visible in part.map(|part| part.root).into_iter().chain([of]) {
            studio
                .commands
                .entity(visible)
                .try_insert_if_new(Visibility::default());
        }
        parents.push(
            studio
                .commands
                .spawn((
                    picture,
                    Transform::IDENTITY,
                    Visibility::default(),
                    ChildOf(of),
                ))
                .id(),
        );
        solids.push((solid, palette_index));
    };
    for (entity, ground, part) in &ground {
        if shows_ground(entity, &ground) && !current.contains(&Picture::Ground(entity)) {
            add(
                Picture::Ground(entity),
                ground.0.clone(),
                part.map_or(0, |part| part.index),
                part,
            );
        }
    }
    for (entity, prop, part) in &props {
        if shows_prop(entity) && !current.contains(&Picture::Prop(entity)) {
            add(Picture::Prop(entity), prop.picture(), 0, part);
        }
    }

    let scenery = Scenery::of_solids(&solids);
    let mut drawing = Drawing::default();
    for (item, parent) in scenery.items.iter().zip(parents) {
        drawing.draw(item, &scenery.forms[item.form], parent, &mut studio);
    }
}

fn keep_time(world: Res<GravityWorld>, fixed: Res<Time<Fixed>>, mut shown: ResMut<SceneTime>) {
    shown.0 = world.shown_time(&fixed);
}
