//! Named frames, which other things ride on.

use super::Scene;
use crate::invalid::{Checked, Invalid, not_blank};
use crate::space::{FrameId, Placement};

/// A named parent for other things. A game can move it, with all that rides on it.
///
/// ```
/// use anydown::scene::Frame;
/// use anydown::{Placement, Scene, Shape, Solid};
///
/// let lift = Frame::new("lift", Placement::at([0.0, 5.0, 0.0]));
/// let floor = Solid::new(Shape::cuboid([4.0, 0.2, 4.0])).placed(Placement::default().child_of(&lift.placement));
/// assert!(floor.placement.rides(lift.id()));
/// let scene = Scene::default().frame(lift).solid(floor);
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Frame {
    /// The frame's name, which is unique among frames.
    pub name: String,
    /// The frame's pose and motion. Whatever has this as its parent rides on the frame.
    pub placement: Placement,
}

impl Frame {
    /// Creates a frame.
    pub fn new(name: impl Into<String>, placement: impl Into<Placement>) -> Self {
        let name = name.into();
        Self {
            placement: placement.into().as_frame(FrameId::named(&name)),
            name,
        }
    }

    /// Returns the frame's id.
    pub fn id(&self) -> FrameId {
        FrameId::named(&self.name)
    }
}

impl Scene {
    /// Returns the frame with this id.
    pub fn find_frame(&self, id: FrameId) -> Option<&Frame> {
        (self.frames.iter()).find(|frame| frame.placement.frame == Some(id))
    }

    /// Returns the placement of everything in the scene that can ride on a frame.
    #[cfg(feature = "world")]
    pub(crate) fn placements_mut(&mut self) -> impl Iterator<Item = &mut Placement> {
        macro_rules! placements {
            ($($list:ident),*) => {
                std::iter::empty()$(.chain(self.$list.iter_mut().map(|item| &mut item.placement)))*
            };
        }
        let parents = self
            .bodies
            .iter_mut()
            .filter_map(|body| body.parent.as_mut());
        let spawns = self.spawns.iter_mut();
        let pads = self.pads.iter_mut();
        placements!(
            frames,
            sources,
            areas,
            solids,
            markers,
            triggers,
            waters,
            rails,
            camera_zones,
            nav_areas,
            nav_links
        )
        .chain(pads.flat_map(|pad| [&mut pad.placement, &mut pad.target]))
        .chain(parents)
        .chain(spawns.filter_map(|spawn| spawn.parent.as_mut()))
    }

    pub(super) fn check_frame(&self, frame: &Frame) -> Checked {
        not_blank("name", &frame.name)?;
        let namesakes = self.frames.iter().filter(|other| other.name == frame.name);
        if namesakes.count() > 1 {
            let cause = format!("two frames are named `{}`", frame.name);
            return Err(Invalid::new("name", cause, "rename one of them"));
        }
        frame.placement.check()
    }
}
