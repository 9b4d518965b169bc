//! Turns a scene file into a scene.

mod keys;
pub(super) mod schema;
mod shapes;
pub(crate) mod values;

use std::sync::Arc;

use glam::Vec3;

use self::keys::{
    Alignment, AreaKeys, BodyKeys, ImportKeys, LayerKeys, LookKeys, MarkerKeys, MergeKeys,
    MotionKeys, NodeKeys, Place, SceneKeys, SolidKeys, SourceKeys,
};
use self::shapes::Shapes;
use self::values::Layers;
use super::Problem;
use super::document::{Document, Node, Value};
use super::files::Files;
use crate::field::{Area, Bounds, Layer, Merge, Source, Tier};
use crate::invalid::{Checked, Invalid, Within, suggest};
use crate::scene::{Allowance, Body, Look, Marker, Scene, Solid, Spawn, Trigger};
use crate::shape::Shape;
use crate::space::{Motion, Placement, Pose};

const FORMAT: u32 = 1;
/// The longest chain of parents. A circle of them is longer.
const MAX_ANCESTORS: usize = 32;

pub(super) fn read(document: &Document, files: &mut Files) -> Result<Scene, Problem> {
    document.check_format(FORMAT)?;
    if let Value::Table(entries) = &document.root.value {
        let length = |node: &Node| {
            if let Value::List(items) = &node.value {
                items.len() as u64
            } else {
                0
            }
        };
        entries.iter().try_for_each(|entry| {
            super::limits::TABLES.check(&document.path, length(&entry.node))
        })?;
    }
    let keys: SceneKeys = document.read(&document.root)?;
    let mut builder = Builder {
        keys: &keys,
        shapes: Shapes::new(&document.path, files),
        scene: Scene::default(),
    };
    match builder.build() {
        Ok(()) => Ok(builder.scene),
        Err(invalid) => Err(builder
            .shapes
            .in_other_file
            .unwrap_or_else(|| blame(document, invalid))),
    }
}

/// A fault in a layer that came from a preset is shown in the preset.
fn blame(document: &Document, invalid: Invalid) -> Problem {
    let (node, rest) = document.root.follow(&invalid.path);
    let preset = match &node.value {
        Value::Text(name) if !rest.is_empty() => document
            .root
            .get("layers")
            .and_then(|presets| presets.get(name)),
        _ => None,
    };
    document.blame(
        preset.unwrap_or(node),
        Invalid {
            path: rest.to_vec(),
            ..invalid
        },
    )
}

struct Builder<'a> {
    keys: &'a SceneKeys,
    shapes: Shapes<'a>,
    scene: Scene,
}

impl<'a> Builder<'a> {
    fn build(&mut self) -> Checked {
        let keys = self.keys;
        self.scene.ambient = keys.ambient;
        self.each("frame", &keys.frame, |this, frame| {
            if keys
                .frame
                .iter()
                .filter(|other| other.name == frame.name)
                .count()
                > 1
            {
                return Err(Invalid::new(
                    "name",
                    format!("two frames are named `{}`", frame.name),
                    "rename one of them",
                ));
            }
            this.placement(frame.place())?.check()
        })?;
        self.each("source", &keys.source, Self::source)?;
        self.each("area", &keys.area, Self::area)?;
        self.each("solid", &keys.solid, Self::solid)?;
        // Imported bodies come last, so that the index in a later error about a body is the file's own.
        self.each("body", &keys.body, Self::body)?;
        self.each("import", &keys.import, Self::import)?;
        self.each("marker", &keys.marker, Self::marker)?;
        self.each("trigger", &keys.trigger, |this, keys| {
            let trigger = Trigger::new(
                &keys.tag,
                this.shapes.build(&keys.shape)?,
                this.placement(keys.place())?,
            );
            this.scene.triggers.push(Trigger {
                text: keys.text.clone(),
                ..trigger
            });
            Ok(())
        })?;
        for keys in &keys.tier {
            let tier = Tier::new(keys.level).combine(keys.combine);
            self.scene
                .tiers
                .push(tier.blend(keys.blend.unwrap_or(tier.blend)));
        }
        let spawns = keys
            .spawn
            .iter()
            .map(|keys| Spawn::new(keys.position, keys.facing.unwrap_or(Vec3::NEG_Z)));
        self.scene.spawns.extend(spawns);
        let allowances = keys
            .allow
            .iter()
            .map(|keys| Allowance::new(keys.kind, keys.position, keys.radius, &keys.reason));
        self.scene.allowances.extend(allowances);
        self.scene.field().map(drop)
    }

    fn each<T>(
        &mut self,
        key: &'static str,
        items: &[T],
        add: impl Fn(&mut Self, &T) -> Checked,
    ) -> Checked {
        items
            .iter()
            .enumerate()
            .try_for_each(|(i, item)| add(self, item).within_item(key, i))
    }

    fn source(&mut self, keys: &SourceKeys) -> Checked {
        let default = Source::new(&keys.name, self.shapes.build(&keys.shape)?);
        let bounds = keys.bounds.as_ref().map(|keys| {
            let pose = Pose {
                position: keys.position,
                rotation: keys.rotation.0,
            };
            Ok(Bounds::new(
                self.shapes.build(&keys.shape)?,
                pose,
                keys.fade,
            ))
        });
        let source = Source {
            placement: self.placement(keys.place())?,
            strength: keys.strength.unwrap_or(default.strength),
            mass: keys.mass.unwrap_or(default.mass),
            inside: keys.inside,
            thickness: keys.thickness.unwrap_or(default.thickness),
            offset: keys.offset,
            tier: keys.tier,
            merge: match keys.merge {
                None | Some(MergeKeys::Add(Alignment { .. })) => Merge::Add,
                Some(MergeKeys::Defer(Alignment { within, feather })) => {
                    Merge::Defer { within, feather }
                }
                Some(MergeKeys::Override(Alignment { within, feather })) => {
                    Merge::Override { within, feather }
                }
            },
            above: self.layers("above", keys.above.as_ref())?,
            below: self.layers("below", keys.below.as_ref())?,
            core_radius: keys.core_radius,
            direction: keys.direction,
            smoothing: keys.smoothing,
            bounds: bounds.transpose().within("bounds")?,
            channels: keys.channels.clone(),
            area_only: keys.area_only,
            always_present: keys.always_present,
            enabled: keys.enabled.unwrap_or(true),
            ..default
        };
        if keys.solid != Some(false) && !matches!(source.shape, Shape::Grid(_)) {
            self.add_solid(Solid {
                look: look(&keys.look()),
                vert: keys.vert,
                ..Solid::ground_of(&source)
            })?;
        }
        self.scene.sources.push(source);
        Ok(())
    }

    fn layers(&self, key: &'static str, given: Option<&Layers>) -> Result<Vec<Layer>, Invalid> {
        let presets = &self.keys.layers;
        let listed: &[LayerKeys] = match given {
            None => &[],
            Some(Layers::Listed(listed)) => listed,
            Some(Layers::Preset(name)) => presets.get(name).ok_or_else(|| {
                let cause = format!("there is no `{name}` under [layers]");
                Invalid::new(
                    key,
                    cause,
                    suggest(name, presets.keys().map(String::as_str)),
                )
            })?,
        };
        let layer = |&LayerKeys {
                         until,
                         falloff,
                         factor,
                         drag,
                     }| Layer {
            until,
            falloff,
            factor: factor.unwrap_or(1.0),
            drag,
        };
        Ok(listed.iter().map(layer).collect())
    }

    fn area(&mut self, keys: &AreaKeys) -> Checked {
        let name = keys
            .name
            .clone()
            .unwrap_or_else(|| format!("area {}", self.scene.areas.len() + 1));
        let area = Area::new(name, self.shapes.build(&keys.shape)?, &keys.sources);
        let area = area
            .placed(self.placement(keys.place())?)
            .priority(keys.priority)
            .fade(keys.fade);
        self.scene.areas.push(Area {
            yields: keys.yields.unwrap_or(true),
            refuses_powers: keys.refuses_powers,
            ..area
        });
        Ok(())
    }

    fn solid(&mut self, keys: &SolidKeys) -> Checked {
        let solid = Solid {
            name: keys.name.clone().unwrap_or_default(),
            shape: self.shapes.build(&keys.shape)?,
            placement: self.placement(keys.place())?,
            shell: keys.inside.then_some(keys.thickness.unwrap_or(1.0)),
            look: look(&keys.look()),
            vert: keys.vert,
            collides: keys.collides.unwrap_or(true),
            visible: keys.visible.unwrap_or(true),
        };
        self.add_solid(solid)
    }

    fn import(&mut self, keys: &ImportKeys) -> Checked {
        let parent = Arc::new(self.placement(keys.place())?);
        parent.check()?;
        let imported = self.shapes.read(&keys.file, super::gltf::import)?;
        for mut solid in imported.solids {
            match solid.placement.parent {
                Some(_) => solid.placement = solid.placement.within(&parent),
                None => solid.placement.parent = Some(parent.clone()),
            }
            self.scene.solids.push(solid);
        }
        let start = parent.at_time(0.0).pose;
        for mut body in imported.bodies {
            body.pose = start.then(&body.pose);
            body.velocity = start.rotation * body.velocity;
            body.spin = start.rotation * body.spin;
            self.scene.bodies.push(body);
        }
        Ok(())
    }

    /// Checked now, because the scene's list of solids is not the file's.
    fn add_solid(&mut self, solid: Solid) -> Checked {
        solid.check().map(|()| self.scene.solids.push(solid))
    }

    fn body(&mut self, keys: &BodyKeys) -> Checked {
        let pose = Pose {
            position: keys.position,
            rotation: keys.rotation.0,
        };
        let body = Body::new(
            self.shapes.build(&keys.shape)?,
            pose,
            keys.mass.unwrap_or(1.0),
        );
        let (look, channel) = (look(&keys.look()), keys.channel.clone());
        self.scene.bodies.push(Body {
            look,
            channel,
            gravity_scale: keys.gravity_scale.unwrap_or(1.0),
            ..body
        });
        Ok(())
    }

    /// `positions` makes one marker at each, measured in the frame that the other keys place.
    fn marker(&mut self, keys: &MarkerKeys) -> Checked {
        let own = self.placement(keys.place())?;
        let placements = match &keys.positions {
            None => vec![own],
            Some(all) => all
                .iter()
                .map(|&position| Placement::at(position).child_of(&own))
                .collect(),
        };
        for placement in placements {
            placement.check()?;
            self.scene.markers.push(Marker {
                tag: keys.tag.clone(),
                placement,
                text: keys.text.clone(),
            });
        }
        Ok(())
    }

    fn placement(&self, place: Place<'_>) -> Result<Placement, Invalid> {
        let (mut ancestors, mut next) = (Vec::new(), place.parent);
        while let Some(name) = next {
            let Some((_, parent)) = self.named().find(|(other, _)| *other == name) else {
                let cause = format!("no frame, source, solid or area is named `{name}`");
                return Err(Invalid::new(
                    "parent",
                    cause,
                    suggest(name, self.named().map(|(name, _)| name)),
                ));
            };
            if ancestors.len() == MAX_ANCESTORS {
                let cause =
                    format!("the parents go round in a circle, or are over {MAX_ANCESTORS} deep");
                return Err(Invalid::new(
                    "parent",
                    cause,
                    format!("remove the `parent` of `{name}`"),
                ));
            }
            ancestors.push(parent);
            next = parent.parent;
        }
        let parent = ancestors
            .into_iter()
            .rev()
            .fold(None, |parent, place| Some(Arc::new(placed(place, parent))));
        Ok(placed(place, parent))
    }

    /// Whatever can be a parent.
    fn named(&self) -> impl Iterator<Item = (&'a str, Place<'a>)> {
        let SceneKeys {
            frame,
            source,
            solid,
            area,
            ..
        } = self.keys;
        let frames = frame.iter().map(|keys| (keys.name.as_str(), keys.place()));
        let sources = source.iter().map(|keys| (keys.name.as_str(), keys.place()));
        let solids = solid
            .iter()
            .filter_map(|keys| Some((keys.name.as_deref()?, keys.place())));
        let areas = area
            .iter()
            .filter_map(|keys| Some((keys.name.as_deref()?, keys.place())));
        frames.chain(sources).chain(solids).chain(areas)
    }
}

fn placed(
    Place {
        position,
        rotation,
        motion: keys,
        ..
    }: Place<'_>,
    parent: Option<Arc<Placement>>,
) -> Placement {
    Placement {
        pose: Pose {
            position,
            rotation: rotation.0,
        },
        motion: motion(keys),
        parent,
        since: 0.0,
    }
}

fn motion(keys: &MotionKeys) -> Motion {
    let mut motion = Motion::default().velocity(keys.velocity).spin(keys.spin);
    if let Some(orbit) = &keys.orbit {
        motion = motion.orbit(orbit.center, orbit.axis.unwrap_or(Vec3::Y), orbit.period);
    }
    if let Some(shuttle) = &keys.shuttle {
        motion = motion.shuttle(shuttle.offset, shuttle.period, shuttle.phase);
    }
    motion
}

/// Gives a solid that came from a glTF node the keys that are written at `extras`.
/// Where they do not say whether it collides or is visible, it stays as it was.
pub(super) fn apply_extras(
    solid: &mut Solid,
    document: &Document,
    extras: &Node,
) -> Result<(), Problem> {
    let keys: NodeKeys = document.read(extras)?;
    (solid.look, solid.placement.motion, solid.vert) =
        (look(&keys.look()), motion(&keys.motion), keys.vert);
    solid.collides = keys.collides.unwrap_or(solid.collides);
    solid.visible = keys.visible.unwrap_or(solid.visible);
    solid
        .check()
        .map_err(|invalid| document.blame(extras, invalid))
}

fn look(keys: &LookKeys) -> Look {
    let default = Look::default();
    Look {
        color: keys.color.map(|paint| paint.0),
        accent: keys.accent.map(|paint| paint.0),
        pattern: keys.pattern.unwrap_or(default.pattern),
        pattern_size: keys.pattern_size.unwrap_or(default.pattern_size),
        glow: keys.glow.unwrap_or(default.glow),
        draw_from: keys.draw_from,
        draw_to: keys.draw_to,
    }
}
