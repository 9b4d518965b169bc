//! Builds a scene from the keys of a scene file, with one method for each kind of table.

use glam::Vec3;

use super::import;
use super::keys::{
    AlignmentKeys, AreaKeys, BodyKeys, BoundsKeys, CameraZoneKeys, FrameKeys, ImportKeys,
    LayerKeys, MarkerKeys, MergeKeys, MotionKeys, NavAreaKeys, NavLinkKeys, PadKeys, PlacementKeys,
    RailKeys, SceneKeys, SolidKeys, SourceKeys, SpawnKeys, SurfaceKeys, TriggerKeys, VehicleKeys,
    WaterKeys,
};
use super::placement::build_placement;
use super::shapes::ShapeBuilder;
use super::values::{Layers, PadTarget};
use super::vehicle::build_vehicle;
use crate::field::{Area, Bounds, Layer, Merge, Source, Tier};
use crate::formats::gltf;
use crate::invalid::{Checked, Invalid, Within, not_blank, suggest};
use crate::scene::{
    AllowedFault, Body, CameraZone, Frame, Marker, NavArea, NavLink, Pad, Rail, Scene, Solid,
    Spawn, Trigger, Water,
};
use crate::shape::{Path, PathStyle, Shape};
use crate::space::{FrameId, Placement, Pose};
use crate::vehicle::Vehicle;

/// The shell of a hollow solid that gives no `thickness` is this many metres thick.
const DEFAULT_SHELL_THICKNESS: f32 = 1.0;
/// A body that gives no `mass` has this many kilograms.
const DEFAULT_BODY_MASS: f32 = 1.0;

/// Builds and validates the scene. The key path of an error starts at the file's root table.
pub(super) fn build_scene(
    keys: &SceneKeys,
    shapes: &mut ShapeBuilder<'_>,
) -> Result<Scene, Invalid> {
    let mut builder = SceneBuilder {
        scene_keys: keys,
        shapes,
        scene: Scene::default(),
    };
    builder.visit_tables("frame", &keys.frame, SceneBuilder::add_frame)?;
    builder.visit_tables("vehicle", &keys.vehicle, SceneBuilder::add_vehicle_frame)?;
    builder.visit_tables("source", &keys.source, SceneBuilder::add_source)?;
    builder.visit_tables("area", &keys.area, SceneBuilder::add_area)?;
    builder.visit_tables("solid", &keys.solid, SceneBuilder::add_solid)?;
    // Imported bodies come last, so that the index in a later error about a body is the file's own.
    builder.visit_tables("body", &keys.body, SceneBuilder::add_body)?;
    builder.visit_tables("spawn", &keys.spawn, SceneBuilder::add_spawn)?;
    builder.visit_tables("import", &keys.import, SceneBuilder::add_import)?;
    builder.visit_tables("vehicle", &keys.vehicle, SceneBuilder::add_vehicle)?;
    builder.visit_tables("marker", &keys.marker, SceneBuilder::add_markers)?;
    builder.visit_tables("trigger", &keys.trigger, SceneBuilder::add_trigger)?;
    builder.visit_tables("water", &keys.water, SceneBuilder::add_water)?;
    builder.visit_tables("rail", &keys.rail, SceneBuilder::add_rail)?;
    builder.visit_tables("pad", &keys.pad, SceneBuilder::add_pad)?;
    builder.visit_tables(
        "camera_zone",
        &keys.camera_zone,
        SceneBuilder::add_camera_zone,
    )?;
    builder.visit_tables("nav_area", &keys.nav_area, SceneBuilder::add_nav_area)?;
    builder.visit_tables("nav_link", &keys.nav_link, SceneBuilder::add_nav_link)?;

    let mut scene = builder.scene;
    scene.ambient = keys.ambient;
    scene.plane_lock = keys.plane_lock;
    for tier_keys in &keys.tier {
        let tier = Tier::new(tier_keys.level).combine(tier_keys.combine);
        let blend = tier_keys.blend.unwrap_or(tier.blend);
        scene.tiers.push(tier.blend(blend));
    }
    for allow in &keys.allow {
        let allowed_fault =
            AllowedFault::new(allow.kind, allow.position, allow.radius, &allow.reason);
        scene.allowed_faults.push(allowed_fault);
    }
    // Building the gravity field validates everything that has not been checked yet.
    scene.field()?;
    Ok(scene)
}

struct SceneBuilder<'a, 'files> {
    scene_keys: &'a SceneKeys,
    shapes: &'a mut ShapeBuilder<'files>,
    scene: Scene,
}

impl SceneBuilder<'_, '_> {
    /// Calls `visit` on each table of the array `[[key]]`. An error's key path gains the key and the index.
    fn visit_tables<T>(
        &mut self,
        key: &'static str,
        tables: &[T],
        visit: impl Fn(&mut Self, &T) -> Checked,
    ) -> Checked {
        for (index, table) in tables.iter().enumerate() {
            visit(self, table).within_item(key, index)?;
        }
        Ok(())
    }

    fn placement(&self, keys: PlacementKeys<'_>) -> Result<Placement, Invalid> {
        build_placement(self.scene_keys, keys)
    }

    /// Returns the placement of the parent with this name, if one is named.
    fn parent(&self, name: Option<&str>) -> Result<Option<Placement>, Invalid> {
        let child = self.placement(PlacementKeys {
            pose: Pose::IDENTITY,
            motion: &MotionKeys::default(),
            parent: name,
        })?;
        Ok(child.parent.as_deref().cloned())
    }

    fn add_spawn(&mut self, keys: &SpawnKeys) -> Checked {
        let mut spawn = Spawn::new(keys.position, keys.facing.unwrap_or(Vec3::NEG_Z));
        spawn.parent = self.parent(keys.parent.as_deref())?;
        self.scene.spawns.push(spawn);
        Ok(())
    }

    /// Adds a frame, and validates it before anything that rides on it gets the blame.
    fn add_frame(&mut self, keys: &FrameKeys) -> Checked {
        not_blank("name", &keys.name)?;
        let frame = Frame::new(&keys.name, self.placement(keys.placement())?);
        frame.placement.check()?;
        self.scene.frames.push(frame);
        Ok(())
    }

    /// Adds the frame of a vehicle, and validates it before anything that rides on it gets the blame.
    fn add_vehicle_frame(&mut self, keys: &VehicleKeys) -> Checked {
        not_blank("name", &keys.name)?;
        let start = self.placement(keys.placement())?;
        start.check()?;
        let id = FrameId::named(&keys.name);
        if self.scene.find_frame(id).is_some() {
            let cause = format!("another vehicle or frame is named `{}`", keys.name);
            let fix = "rename one of them; a vehicle needs no `[[frame]]`, because it is one";
            return Err(Invalid::new("name", cause, fix));
        }
        let placement = Vehicle::frame_placement(id, &start);
        self.scene.frames.push(Frame::new(&keys.name, placement));
        Ok(())
    }

    /// Adds a vehicle, and its `shape` as a solid. Its other solids must have been added.
    fn add_vehicle(&mut self, keys: &VehicleKeys) -> Checked {
        let start = self.placement(keys.placement())?;
        if let Some(shape) = &keys.shape {
            let frame = Vehicle::frame_placement(FrameId::named(&keys.name), &start);
            let solid = Solid {
                name: keys.name.clone(),
                placement: Placement::default().child_of(&frame),
                look: keys.look(),
                ..Solid::new(self.shapes.build(shape)?)
            };
            self.push_solid(solid, &keys.surface, &keys.groups)?;
        }
        let vehicle = build_vehicle(keys, start, &self.scene)?;
        self.scene.vehicles.push(vehicle);
        Ok(())
    }

    /// Adds a source, and its ground as a solid unless it has none.
    fn add_source(&mut self, keys: &SourceKeys) -> Checked {
        let default = Source::new(&keys.name, self.shapes.build(&keys.shape)?);
        let bounds = keys.bounds.as_ref().map(|keys| self.build_bounds(keys));
        let source = Source {
            placement: self.placement(keys.placement())?,
            strength: keys.strength.unwrap_or(default.strength),
            spin_gravity: keys.spin_gravity,
            mass: keys.mass.unwrap_or(default.mass),
            inside: keys.inside,
            thickness: keys.thickness.unwrap_or(default.thickness),
            offset: keys.offset,
            tier: keys.tier,
            merge: keys.merge.map_or(Merge::Add, build_merge),
            above: self.build_layers("above", keys.above.as_ref())?,
            below: self.build_layers("below", keys.below.as_ref())?,
            core_radius: keys.core_radius,
            direction: keys.direction,
            smoothing: keys.smoothing,
            bounds: bounds.transpose().within("bounds")?,
            channels: keys.channels.clone(),
            area_only: keys.area_only,
            always_present: keys.always_present,
            enabled: keys.enabled.unwrap_or(true),
            carries: keys.carries.unwrap_or(true),
            ..default
        };
        let has_ground = keys.solid.unwrap_or(true) && !matches!(source.shape, Shape::Grid(_));
        if has_ground {
            let ground = Solid {
                look: keys.look(),
                vert: keys.vert,
                ..Solid::ground_of(&source)
            };
            self.push_solid(ground, &keys.surface, &keys.groups)?;
        } else {
            keys.surface.material().check().within("surface")?;
        }
        self.scene.sources.push(source);
        Ok(())
    }

    fn build_bounds(&mut self, keys: &BoundsKeys) -> Result<Bounds, Invalid> {
        let shape = self.shapes.build(&keys.shape)?;
        Ok(Bounds::new(shape, keys.pose(), keys.fade))
    }

    /// Builds the layers that `key` lists, or those of the preset that it names.
    fn build_layers(
        &self,
        key: &'static str,
        layers: Option<&Layers>,
    ) -> Result<Vec<Layer>, Invalid> {
        let presets = &self.scene_keys.layers;
        let tables: &[LayerKeys] = match layers {
            None => &[],
            Some(Layers::Inline(tables)) => tables,
            Some(Layers::Preset(name)) => presets.get(name).ok_or_else(|| {
                let cause = format!("there is no `{name}` under [layers]");
                let fix = suggest(name, presets.keys().map(String::as_str));
                Invalid::new(key, cause, fix)
            })?,
        };
        Ok(tables.iter().map(build_layer).collect())
    }

    fn add_area(&mut self, keys: &AreaKeys) -> Checked {
        let name = match &keys.name {
            Some(name) => name.clone(),
            None => format!("area {}", self.scene.areas.len() + 1),
        };
        let mut area = Area::new(name, self.shapes.build(&keys.shape)?, &keys.sources)
            .placed(self.placement(keys.placement())?)
            .priority(keys.priority)
            .fade(keys.fade);
        area.yields = keys.yields.unwrap_or(true);
        area.refuses_powers = keys.refuses_powers;
        area.carries = keys.carries.unwrap_or(true);
        self.scene.areas.push(area);
        Ok(())
    }

    fn add_solid(&mut self, keys: &SolidKeys) -> Checked {
        let thickness = keys.thickness.unwrap_or(DEFAULT_SHELL_THICKNESS);
        let solid = Solid {
            name: keys.name.clone().unwrap_or_default(),
            placement: self.placement(keys.placement())?,
            shell: keys.inside.then_some(thickness),
            look: keys.look(),
            vert: keys.vert,
            collides: keys.collides.unwrap_or(true),
            visible: keys.visible.unwrap_or(true),
            ..Solid::new(self.shapes.build(&keys.shape)?)
        };
        self.push_solid(solid, &keys.surface, &keys.groups)
    }

    /// Gives a solid its surface and its groups, validates it, and adds it to the scene.
    ///
    /// Validation cannot wait, because the solid's index in the scene is not its index in the file.
    fn push_solid(
        &mut self,
        mut solid: Solid,
        surface: &SurfaceKeys,
        groups: &[String],
    ) -> Checked {
        solid.material = surface.material();
        solid.tag = surface.tag.clone();
        solid.groups = self.scene.define_groups(groups)?;
        solid.check()?;
        self.scene.solids.push(solid);
        Ok(())
    }

    fn add_body(&mut self, keys: &BodyKeys) -> Checked {
        let shape = self.shapes.build(&keys.shape)?;
        let mut body = Body::new(shape, keys.pose(), keys.mass.unwrap_or(DEFAULT_BODY_MASS));
        body.name.clone_from(&keys.name);
        body.parent = self.parent(keys.parent.as_deref())?;
        body.velocity = keys.velocity;
        body.spin = keys.spin.map(f32::to_radians);
        body.plane_lock = keys.plane_lock;
        body.look = keys.look();
        body.channel = keys.channel.clone();
        body.gravity_scale = keys.gravity_scale.unwrap_or(1.0);
        body.material = keys.surface.material();
        body.tag = keys.surface.tag.clone();
        body.groups = self.scene.define_groups(&keys.groups)?;
        self.scene.bodies.push(body);
        Ok(())
    }

    fn add_import(&mut self, keys: &ImportKeys) -> Checked {
        let placement = self.placement(keys.placement())?;
        placement.check()?;
        let objects = self.shapes.read_file(&keys.file, gltf::read_objects)?;
        import::add_objects(&mut self.scene, keys, placement, objects)
    }

    /// Adds one marker, or one for each of `positions`, which are relative to the table's own placement.
    fn add_markers(&mut self, keys: &MarkerKeys) -> Checked {
        let origin = self.placement(keys.placement())?;
        let placements = match &keys.positions {
            None => vec![origin],
            Some(positions) => positions
                .iter()
                .map(|&position| Placement::at(position).child_of(&origin))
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

    fn add_trigger(&mut self, keys: &TriggerKeys) -> Checked {
        let shape = self.shapes.build(&keys.shape)?;
        let placement = self.placement(keys.placement())?;
        let mut trigger = Trigger::new(&keys.tag, shape, placement);
        trigger.text = keys.text.clone();
        self.scene.triggers.push(trigger);
        Ok(())
    }

    fn add_water(&mut self, keys: &WaterKeys) -> Checked {
        let mut water = Water::new(self.shapes.build(&keys.shape)?)
            .placed(self.placement(keys.placement())?)
            .current(keys.current);
        water.density = keys.density.unwrap_or(water.density);
        water.color = keys.color.map(|color| color.0);
        self.scene.waters.push(water);
        Ok(())
    }

    fn add_rail(&mut self, keys: &RailKeys) -> Checked {
        let style = PathStyle {
            closed: keys.closed,
            smooth: keys.smooth,
            open_ends: keys.open_ends,
        };
        let path = Path::new(keys.points.iter().copied(), keys.radius, style)?;
        let mut rail = Rail::new(path).placed(self.placement(keys.placement())?);
        rail.speed = keys.speed;
        rail.color = keys.color.map(|color| color.0);
        self.scene.rails.push(rail);
        Ok(())
    }

    fn add_camera_zone(&mut self, keys: &CameraZoneKeys) -> Checked {
        let mut zone = CameraZone::new(self.shapes.build(&keys.shape)?, keys.shot())
            .placed(self.placement(keys.placement())?);
        zone.priority = keys.priority;
        zone.fade = keys.fade;
        zone.blend_time = keys.blend_time.unwrap_or(zone.blend_time);
        self.scene.camera_zones.push(zone);
        Ok(())
    }

    /// Adds an area. Its `cost` is validated even if `blocked` overrides it.
    fn add_nav_area(&mut self, keys: &NavAreaKeys) -> Checked {
        let mut area = NavArea::new(&keys.name, self.shapes.build(&keys.shape)?)
            .placed(self.placement(keys.placement())?);
        area.cost = keys.cost.unwrap_or(area.cost);
        area.check()?;
        if keys.blocked {
            area.cost = f32::INFINITY;
        }
        self.scene.nav_areas.push(area);
        Ok(())
    }

    fn add_nav_link(&mut self, keys: &NavLinkKeys) -> Checked {
        let mut link = NavLink::new(keys.from, keys.to)
            .named(&keys.name)
            .placed(self.placement(keys.placement())?)
            .kind(keys.kind)
            .both_ways(keys.both_ways);
        link.cost = keys.cost;
        self.scene.nav_links.push(link);
        Ok(())
    }

    fn add_pad(&mut self, keys: &PadKeys) -> Checked {
        let target = match &keys.target {
            PadTarget::Point(point) => Placement::at(*point),
            PadTarget::Placed(target) => self.placement(target.placement()).within("target")?,
        };
        let shape = self.shapes.build(&keys.shape)?;
        let mut pad = Pad::new(shape, self.placement(keys.placement())?, target);
        pad.flight_time = keys.flight_time;
        pad.tag = keys.tag.clone();
        pad.color = keys.color.map(|color| color.0);
        self.scene.pads.push(pad);
        Ok(())
    }
}

fn build_merge(keys: MergeKeys) -> Merge {
    match keys {
        MergeKeys::Add(AlignmentKeys { .. }) => Merge::Add,
        MergeKeys::Defer(AlignmentKeys { within, feather }) => Merge::Defer { within, feather },
        MergeKeys::Override(AlignmentKeys { within, feather }) => {
            Merge::Override { within, feather }
        }
    }
}

fn build_layer(keys: &LayerKeys) -> Layer {
    Layer {
        until: keys.until,
        falloff: keys.falloff,
        factor: keys.factor.unwrap_or(1.0),
        drag: keys.drag,
    }
}
