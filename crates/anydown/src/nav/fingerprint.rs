//! Hashes everything in a level that navigation data depends on, to detect stale data: each solid
//! that collides, the water, and the gravity.
//!
//! Structs are destructured field by field, so that a new field cannot be left out unnoticed.
//! Stored data is refused if the hash changes, so a new field must add nothing to it while it has
//! its default value.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec3;

use crate::Level;
use crate::field::{Area, Bounds, Layer, Merge, Source, Tier};
use crate::material::{Groups, Material};
use crate::scene::Solid;
use crate::shape::{Mesh, PathStyle, Shape};
use crate::space::{Aabb, Motion, Orbit, Placement, Pose, Shuttle};
use crate::stored::Digest;
use crate::surface::detail_bounds;

/// A distance function of the user's is known only by its values, at this many points.
const CUSTOM_SHAPE_SAMPLES: u32 = 1 << 15;
/// Those points reach this many metres beyond its bounds, or round its origin if it is endless.
const CUSTOM_SHAPE_MARGIN: f32 = 16.0;

pub(super) fn fingerprint(level: &Level) -> [u8; 8] {
    let mut print = Fingerprint {
        digest: Digest::new(),
        meshes: HashMap::new(),
    };
    let solids = level
        .solids()
        .filter_map(|(id, solid)| Some((solid, level.world.placement(id)?)));
    print.list(
        solids.filter(|(solid, _)| solid.collides),
        |print, (solid, placement)| print.solid(solid, placement),
    );
    print.vector(level.field.ambient());
    print.list(level.field.sources(), |print, (_, source)| {
        print.source(source)
    });
    print.list(level.field.tiers(), Fingerprint::tier);
    print.list(level.field.areas(), Fingerprint::area);
    for water in &level.scene.waters {
        print.text("water");
        print.shape(&water.shape);
        print.placement(&water.placement);
    }
    print.digest.finish()
}

struct Fingerprint {
    digest: Digest,
    /// The digest of each mesh, so that one that many solids share is read once.
    meshes: HashMap<*const Mesh, [u8; 8]>,
}

impl Fingerprint {
    fn tag(&mut self, tag: u8) {
        self.digest.write(&[tag]);
    }

    fn flags<const N: usize>(&mut self, flags: [bool; N]) {
        self.digest.write(&flags.map(u8::from));
    }

    fn numbers<const N: usize>(&mut self, numbers: [f32; N]) {
        // Adding zero makes -0.0 and 0.0 the same bits.
        self.digest.write(
            numbers
                .map(|number| (number + 0.0).to_le_bytes())
                .as_flattened(),
        );
    }

    fn vector(&mut self, vector: Vec3) {
        self.numbers(vector.to_array());
    }

    fn text(&mut self, text: &str) {
        self.digest.write(&(text.len() as u64).to_le_bytes());
        self.digest.write(text.as_bytes());
    }

    /// Any number of items, an `Option` included.
    fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut add: impl FnMut(&mut Self, T)) {
        for item in items {
            self.tag(1);
            add(self, item);
        }
        self.tag(0);
    }

    fn optional_number(&mut self, number: Option<f32>) {
        self.list(number, |print, number| print.numbers([number]));
    }

    /// Adds nothing for the default, so that stored fingerprints stay valid.
    fn unless_carrying(&mut self, carries: bool) {
        if !carries {
            self.flags([carries]);
        }
    }

    fn pose(&mut self, Pose { position, rotation }: &Pose) {
        self.vector(*position);
        self.numbers(rotation.to_array());
    }

    fn placement(
        &mut self,
        Placement {
            pose,
            motion,
            parent,
            since,
            frame: _,
            start_rotation: _,
            path: _,
        }: &Placement,
    ) {
        let Motion {
            velocity,
            spin,
            orbit,
            shuttle,
        } = *motion;
        self.pose(pose);
        self.vector(velocity);
        self.vector(spin);
        self.list(
            orbit,
            |print,
             Orbit {
                 center,
                 axis,
                 period,
             }| {
                print.vector(center);
                print.vector(axis);
                print.numbers([period]);
            },
        );
        self.list(
            shuttle,
            |print,
             Shuttle {
                 offset,
                 period,
                 phase,
             }| {
                print.vector(offset);
                print.numbers([period, phase]);
            },
        );
        self.digest.write(&since.to_le_bytes());
        self.list(parent.as_deref(), Self::placement);
    }

    fn formula<const N: usize>(&mut self, name: &str, sizes: [f32; N]) {
        self.text(name);
        self.numbers(sizes);
    }

    fn shape(&mut self, shape: &Shape) {
        match *shape {
            Shape::Sphere { radius } => self.formula("sphere", [radius]),
            Shape::Box { size, rounding } => {
                self.formula("box", [size.x, size.y, size.z, rounding])
            }
            Shape::Capsule { radius, height } => self.formula("capsule", [radius, height]),
            Shape::Cylinder {
                radius,
                height,
                rounding,
            } => self.formula("cylinder", [radius, height, rounding]),
            Shape::Cone {
                radius,
                top_radius,
                height,
            } => self.formula("cone", [radius, top_radius, height]),
            Shape::Torus {
                major_radius,
                minor_radius,
            } => self.formula("torus", [major_radius, minor_radius]),
            Shape::Plane => self.text("plane"),
            Shape::Ellipsoid { radii } => self.formula("ellipsoid", radii.to_array()),
            Shape::Path(ref path) => {
                let PathStyle {
                    closed,
                    smooth,
                    open_ends,
                } = path.style();
                self.formula("path", [path.radius()]);
                self.flags([closed, smooth, open_ends]);
                self.list(path.line().iter().copied(), Self::vector);
            }
            Shape::Mesh(ref mesh) => {
                self.text("mesh");
                let own = *self
                    .meshes
                    .entry(Arc::as_ptr(mesh))
                    .or_insert_with(|| mesh_digest(mesh));
                self.digest.write(&own);
            }
            Shape::Combined(ref whole) => {
                self.formula("combined", [whole.smooth()]);
                self.tag(whole.operation() as u8);
                self.list(whole.parts(), |print, part| {
                    print.shape(&part.shape);
                    print.pose(&part.pose);
                });
            }
            Shape::Grid(ref grid) => {
                let Aabb { min, max } = grid.bounds();
                self.formula("grid", grid.counts().map(|count| count as f32));
                self.list(
                    [min, max].iter().chain(grid.vectors()).copied(),
                    Self::vector,
                );
            }
            Shape::Custom(ref function) => {
                self.text("custom");
                for region in [
                    detail_bounds(shape),
                    detail_bounds(shape).grown(CUSTOM_SHAPE_MARGIN),
                ] {
                    for index in 0..CUSTOM_SHAPE_SAMPLES {
                        self.numbers([function.distance(region.spread(index))]);
                    }
                }
            }
        }
    }

    /// `placement` is the one that the collision world has for it now.
    fn solid(&mut self, solid: &Solid, placement: &Placement) {
        let Solid {
            shape,
            shell,
            vert,
            material,
            groups,
            name: _,
            tag: _,
            placement: _,
            look: _,
            collides: _,
            visible: _,
        } = solid;
        self.shape(shape);
        self.placement(placement);
        self.optional_number(*shell);
        self.flags([*vert]);
        if *material != Material::default() {
            self.material(material);
        }
        if *groups != Groups::NONE {
            self.text("groups");
            self.digest.write(&groups.0.to_le_bytes());
        }
    }

    fn material(&mut self, material: &Material) {
        let Material {
            friction,
            belt,
            bounce,
            one_way,
            climbable,
        } = *material;
        self.formula("material", [bounce]);
        self.optional_number(friction);
        self.vector(belt);
        self.list(one_way, Self::vector);
        self.flags([climbable]);
    }

    fn layer(
        &mut self,
        &Layer {
            until,
            falloff,
            factor,
            drag,
        }: &Layer,
    ) {
        self.optional_number(until);
        self.tag(falloff as u8);
        self.numbers([factor, drag]);
    }

    fn source(&mut self, source: &Source) {
        let Source {
            name,
            shape,
            placement,
            strength,
            spin_gravity,
            mass,
            inside,
            thickness,
            offset,
            tier,
            merge,
            above,
            below,
            core_radius,
            direction,
            smoothing,
            bounds,
            channels,
            area_only,
            always_present,
            carries,
            enabled,
        } = source;
        self.text(name);
        self.shape(shape);
        self.placement(placement);
        self.numbers([*strength, *mass, *thickness, *offset, *smoothing]);
        self.flags([*inside, *area_only, *always_present, *enabled]);
        self.unless_carrying(*carries);
        self.digest.write(&tier.to_le_bytes());
        match *merge {
            Merge::Add => self.text("add"),
            Merge::Defer { within, feather } => self.formula("defer", [within, feather]),
            Merge::Override { within, feather } => self.formula("override", [within, feather]),
        }
        self.list(above, Self::layer);
        self.list(below, Self::layer);
        self.optional_number(*core_radius);
        self.list(*direction, Self::vector);
        self.list(bounds, |print, Bounds { shape, pose, fade }| {
            print.shape(shape);
            print.pose(pose);
            print.numbers([*fade]);
        });
        self.list(channels, |print, channel| print.text(channel));
        if let Some(spin) = spin_gravity {
            self.formula("spin", spin.to_array());
        }
    }

    fn tier(
        &mut self,
        &Tier {
            level,
            combine,
            blend,
        }: &Tier,
    ) {
        self.digest.write(&level.to_le_bytes());
        self.tag(combine as u8);
        self.numbers([blend]);
    }

    fn area(&mut self, area: &Area) {
        let Area {
            name,
            shape,
            placement,
            sources,
            priority,
            yields,
            fade,
            refuses_powers,
            carries,
        } = area;
        self.text(name);
        self.shape(shape);
        self.placement(placement);
        self.list(sources, |print, source| print.text(source));
        self.digest.write(&priority.to_le_bytes());
        self.flags([*yields, *refuses_powers]);
        self.unless_carrying(*carries);
        self.numbers([*fade]);
    }
}

fn mesh_digest(mesh: &Mesh) -> [u8; 8] {
    let mut digest = Digest::new();
    for vertex in mesh.vertices() {
        digest.write(vertex.to_array().map(f32::to_le_bytes).as_flattened());
    }
    for triangle in mesh.triangles() {
        digest.write(triangle.map(u32::to_le_bytes).as_flattened());
    }
    digest.finish()
}
