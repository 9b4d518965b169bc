//! Builds a skeleton from the entities below an actor.

use anydown::Invalid;
use anydown::animation::{Figure, FootIk, Joint, Ragdoll, Skeleton, SkeletonPose};
use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::pose::to_local;
use super::{BoundRig, Rig, RigError};
use crate::{Actor, ToBevy};

/// A fitted model is at most this many times as long as the actor is tall.
const MAX_FITTED_LENGTH: f32 = 2.0;

/// Joints, each with the vertices that it moves, in its own frame.
pub(super) type JointSkins = EntityHashMap<Vec<Vec3>>;

type Binding = (Entity, Option<Ref<'static, Rig>>, Option<&'static BoundRig>);
type WasBound = Or<(With<BoundRig>, With<RigError>)>;

/// Unbinds each rig that has been changed or removed, or has lost a joint.
pub(super) fn unbind_stale_rigs(
    actors: Query<Binding, WasBound>,
    transforms: Query<(), With<Transform>>,
    mut commands: Commands,
) {
    for (entity, rig, bound) in &actors {
        let is_whole = |bound: &BoundRig| bound.joints.iter().all(|&j| transforms.contains(j));
        if rig.is_none_or(|rig| rig.is_changed()) || !bound.is_none_or(is_whole) {
            commands.entity(entity).try_remove::<(BoundRig, RigError)>();
        }
    }
}

#[derive(SystemParam)]
pub(super) struct Nodes<'w, 's> {
    parents: Query<'w, 's, &'static ChildOf>,
    children: Query<'w, 's, &'static Children>,
    names: Query<'w, 's, &'static Name>,
    transforms: Query<'w, 's, &'static mut Transform>,
}

type IsUnbound = (Without<BoundRig>, Without<RigError>);

pub(super) fn bind_rigs(
    actors: Query<(Entity, &Actor, &Rig), IsUnbound>,
    #[cfg(feature = "draw")] skins: super::skin::Skins,
    mut nodes: Nodes,
    mut commands: Commands,
) {
    for (entity, actor, rig) in &actors {
        #[cfg(feature = "draw")]
        let Some(mut joints) = skins.below(entity) else {
            continue;
        };
        #[cfg(not(feature = "draw"))]
        let mut joints = JointSkins::default();
        if !rig.joints.is_empty() {
            let with_skin = |&joint| (joint, joints.remove(&joint).unwrap_or_default());
            joints = rig.joints.iter().map(with_skin).collect();
        }
        if joints.is_empty() {
            continue;
        }
        let model = Model {
            actor: entity,
            entities: nodes.leading_to(entity, &joints),
            skins: joints,
        };
        let mut actor_commands = commands.entity(entity);
        match model.bind(rig, actor.settings().height, &mut nodes) {
            Ok(bound) => actor_commands.try_insert(bound),
            Err(error) => {
                warn!("the rig of {entity} cannot be bound: {error}");
                actor_commands.try_insert(RigError(error))
            }
        };
    }
}

impl Nodes<'_, '_> {
    /// Returns the descendants of `actor` that are joints or are above one, parents first.
    fn leading_to(&self, actor: Entity, joints: &JointSkins) -> Vec<Entity> {
        let mut needed = EntityHashSet::new();
        for &joint in joints.keys() {
            needed.insert(joint);
            needed.extend(self.parents.iter_ancestors(joint));
        }
        let below = self.children.iter_descendants(actor);
        below.filter(|node| needed.contains(node)).collect()
    }

    fn transform(&self, node: Entity) -> Transform {
        self.transforms.get(node).copied().unwrap_or_default()
    }
}

/// The entities of an actor's skeleton.
struct Model {
    actor: Entity,
    entities: Vec<Entity>,
    skins: JointSkins,
}

impl Model {
    fn bind(self, rig: &Rig, height: f32, nodes: &mut Nodes) -> Result<BoundRig, Invalid> {
        let mut skeleton = self.skeleton(nodes)?;
        if rig.is_fitted {
            self.fit(&skeleton, height, nodes);
            skeleton = self.skeleton(nodes)?;
        }
        let ragdoll = Ragdoll::new(&skeleton, &rig.ragdoll)?;
        Ok(BoundRig {
            foot_ik: FootIk::new(&skeleton, ragdoll.legs())?,
            figure: Figure::new(ragdoll),
            joints: self.entities,
            animated: Vec::new(),
            locals: Vec::new(),
            pose: SkeletonPose::default(),
        })
    }

    fn skeleton(&self, nodes: &Nodes) -> Result<Skeleton, Invalid> {
        let actor_scale = nodes.transform(self.actor).scale;
        let mut joints = Vec::new();
        for &entity in &self.entities {
            let name = nodes.names.get(entity).map_or("", Name::as_str);
            let parent = nodes.parents.get(entity).ok().map(ChildOf::parent);
            let parent = self.entities.iter().position(|&e| Some(e) == parent);
            let scale = parent.map_or(actor_scale, |_| Vec3::ONE);
            let rest = to_local(&nodes.transform(entity), scale);
            let skin = self.skins.get(&entity).into_iter().flatten().copied();
            joints.push(Joint::new(name, parent, rest).skin(skin));
        }
        Skeleton::new(&joints)
    }

    /// Scales and moves the model's top nodes so that it is `height` metres tall, and stands at the
    /// origin.
    fn fit(&self, skeleton: &Skeleton, height: f32, nodes: &mut Nodes) {
        let indices = 0..skeleton.joint_count();
        let mut points = Vec::from_iter(indices.clone().flat_map(|j| skeleton.skin(j)).copied());
        if points.is_empty() {
            points.extend(skeleton.rest().iter().map(|joint| joint.position));
        }
        let points = points.iter().map(ToBevy::to_bevy);
        let min = points.clone().fold(Vec3::MAX, Vec3::min);
        let max = points.fold(Vec3::MIN, Vec3::max);
        let size = max - min;
        let factor = height / size.y.max(size.max_element() / MAX_FITTED_LENGTH);
        if !factor.is_finite() {
            return;
        }
        // The model's own origin is kept if the model stands over it.
        let is_over_origin = min.xz().max_element() <= 0.0 && max.xz().min_element() >= 0.0;
        let center = if is_over_origin {
            Vec3::ZERO
        } else {
            min.midpoint(max)
        };
        let feet = center.with_y(min.y) / nodes.transform(self.actor).scale;
        for root in indices.filter(|&joint| skeleton.parent(joint).is_none()) {
            if let Ok(mut transform) = nodes.transforms.get_mut(self.entities[root]) {
                transform.translation = (transform.translation - feet) * factor;
                transform.scale *= factor;
            }
        }
    }
}
