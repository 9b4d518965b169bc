//! Scenes, their sources, and their gravity.

use std::ffi::{CString, c_char};
use std::sync::OnceLock;

use anydown::field::{Batch, SourceId};
use anydown::formats::{self, Loaded, Syntax};
use anydown::{Level, Placement, Query};

use crate::crew::Crew;
use crate::space::{AnydownPose, AnydownSpace, AnydownVec3, Space};
use crate::status::{AnydownStatus, Failure, c_text, given, guarded, out, seconds, text};

/// Fewer points than this are asked one by one, on the caller's thread.
const FEW: usize = 256;

/// A level: its gravity and its ground.
pub struct AnydownScene {
    pub(crate) level: Level,
    pub(crate) space: Space,
    /// In the order of the file.
    sources: Vec<(SourceId, CString)>,
    warnings: Vec<CString>,
    crew: OnceLock<Crew>,
}

impl AnydownScene {
    fn new(loaded: Loaded, space: Space) -> Result<*mut Self, Failure> {
        let mut warnings = Vec::from_iter(
            loaded
                .warnings
                .iter()
                .map(|warning| c_text(&warning.to_string())),
        );
        if !loaded.scene.bodies.is_empty() {
            warnings.push(c_text(&format!(
                "the scene's loose bodies ({}) are not simulated, and characters pass through them; \
                 make them rigid bodies of your engine",
                loaded.scene.bodies.len()
            )));
        }
        let level = Level::new(loaded.scene)?;
        let sources = level
            .scene
            .sources
            .iter()
            .filter_map(|source| Some((level.field.find(&source.name)?, c_text(&source.name))))
            .collect();
        Ok(Box::into_raw(Box::new(Self {
            level,
            space,
            sources,
            warnings,
            crew: OnceLock::new(),
        })))
    }

    pub(crate) fn crew(&self) -> &Crew {
        self.crew.get_or_init(Crew::new)
    }

    fn id(&self, source: usize) -> Result<SourceId, Failure> {
        let missing = || {
            Failure(
                AnydownStatus::NotFound,
                format!("there is no source {source} among {}", self.sources.len()),
            )
        };
        self.sources
            .get(source)
            .map(|(id, _)| *id)
            .ok_or_else(missing)
    }
}

/// Reads a scene file, glTF level, mesh or vector field, or a built-in scene by its name. `space` may be null, for Godot's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anydown_scene_load(
    path: *const c_char,
    space: Option<&AnydownSpace>,
    scene: *mut *mut AnydownScene,
) -> AnydownStatus {
    guarded(|| {
        // SAFETY: the header's rules.
        let (path, scene) = unsafe { (given("path", text("path", path)?)?, out("scene", scene)?) };
        let space = Space::new(space)?;
        scene.write(AnydownScene::new(formats::load(path)?, space)?);
        Ok(())
    })
}

/// The same from the text of a scene, in TOML or JSON. It may name no files.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anydown_scene_parse(
    content: *const c_char,
    space: Option<&AnydownSpace>,
    scene: *mut *mut AnydownScene,
) -> AnydownStatus {
    guarded(|| {
        // SAFETY: the header's rules.
        let (content, scene) = unsafe {
            (
                given("content", text("content", content)?)?.trim_start_matches('\u{feff}'),
                out("scene", scene)?,
            )
        };
        let space = Space::new(space)?;
        // No TOML begins with a brace, or with the slash of a JSON comment.
        let syntax = if content.trim_start().starts_with(['{', '/']) {
            Syntax::Json
        } else {
            Syntax::Toml
        };
        scene.write(AnydownScene::new(formats::parse(content, syntax)?, space)?);
        Ok(())
    })
}

/// A warning from reading the scene, counted from zero; null past the last. It lasts as long as the scene.
#[unsafe(no_mangle)]
pub extern "C" fn anydown_scene_warning(
    scene: Option<&AnydownScene>,
    warning: usize,
) -> *const c_char {
    scene
        .and_then(|scene| scene.warnings.get(warning))
        .map_or(std::ptr::null(), |text| text.as_ptr())
}

/// Also ends the threads that the scene started.
#[unsafe(no_mangle)]
pub extern "C" fn anydown_scene_free(scene: Option<Box<AnydownScene>>) {
    drop(scene);
}

/// Where a character should begin, and which way it should face. A scene with no spawn has one found for it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anydown_scene_spawn(
    scene: Option<&AnydownScene>,
    time: f64,
    feet: *mut AnydownVec3,
    facing: *mut AnydownVec3,
) -> AnydownStatus {
    guarded(|| {
        // SAFETY: the header's rules.
        let (scene, feet, facing) = unsafe {
            (
                given("scene", scene)?,
                out("feet", feet)?,
                out("facing", facing)?,
            )
        };
        let spawn = scene.level.spawn(seconds(time)?);
        feet.write(scene.space.theirs(spawn.position));
        facing.write(scene.space.direction(spawn.facing));
        Ok(())
    })
}

/// The name of a source, counted from zero in the order of the file; null past the last. It lasts as long as the scene.
#[unsafe(no_mangle)]
pub extern "C" fn anydown_source_name(
    scene: Option<&AnydownScene>,
    source: usize,
) -> *const c_char {
    scene
        .and_then(|scene| scene.sources.get(source))
        .map_or(std::ptr::null(), |(_, name)| name.as_ptr())
}

/// Finds the source with this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anydown_source_find(
    scene: Option<&AnydownScene>,
    name: *const c_char,
    source: *mut usize,
) -> AnydownStatus {
    guarded(|| {
        // SAFETY: the header's rules.
        let (name, source) =
            unsafe { (given("name", text("name", name)?)?, out("source", source)?) };
        let found = given("scene", scene)?
            .sources
            .iter()
            .position(|(_, own)| own.as_bytes() == name.as_bytes());
        source.write(found.ok_or_else(|| {
            Failure(
                AnydownStatus::NotFound,
                format!("no source is named `{name}`"),
            )
        })?);
        Ok(())
    })
}

/// Where a source is at `time`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anydown_source_pose(
    scene: Option<&AnydownScene>,
    source: usize,
    time: f64,
    pose: *mut AnydownPose,
) -> AnydownStatus {
    guarded(|| {
        // SAFETY: the header's rules.
        let (scene, pose, time) = (
            given("scene", scene)?,
            unsafe { out("pose", pose)? },
            seconds(time)?,
        );
        scene.id(source)?;
        pose.write(
            scene.space.their_pose(
                scene.level.scene.sources[source]
                    .placement
                    .at_time(time)
                    .pose,
            ),
        );
        Ok(())
    })
}

/// Switches a source's pull on or off. Its ground stays solid.
#[unsafe(no_mangle)]
pub extern "C" fn anydown_source_enable(
    scene: Option<&mut AnydownScene>,
    source: usize,
    enabled: bool,
) -> AnydownStatus {
    guarded(|| {
        let scene = given("scene", scene)?;
        scene
            .id(source)
            .map(|id| _ = scene.level.field.set_enabled(id, enabled))
    })
}

/// Moves a source and its ground from where they are at `time` to `pose`, `dt` seconds later, carrying whoever stands
/// there. They keep that speed until the next call, so call it before each tick. With a `dt` of zero, they are put there
/// and stay still. Either way, they lose the motion and the parent that the file gave them, and their children stay behind.
#[unsafe(no_mangle)]
pub extern "C" fn anydown_source_move(
    scene: Option<&mut AnydownScene>,
    source: usize,
    pose: Option<&AnydownPose>,
    time: f64,
    dt: f64,
) -> AnydownStatus {
    guarded(|| {
        let scene = given("scene", scene)?;
        if dt < 0.0 {
            return Err(Failure::argument(format!(
                "`dt` is {dt}; give zero seconds or more"
            )));
        }
        let (id, to, level) = (
            scene.id(source)?,
            scene.space.our_pose(*given("pose", pose)?)?,
            &mut scene.level,
        );
        let own = &mut level.scene.sources[source];
        let placement = Placement::between(
            own.placement.at_time(seconds(time)?).pose,
            to,
            time..time + seconds(dt)?,
        );
        level.field.place(id, placement.clone())?;
        own.placement = placement.clone();
        let ground = level
            .scene
            .solids
            .iter()
            .position(|solid| solid.name == own.name);
        Ok(ground.map_or(Ok(()), |solid| level.place_solid(solid, placement))?)
    })
}

/// The pull at `point`, in units a second squared. `channel` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anydown_gravity(
    scene: Option<&AnydownScene>,
    point: AnydownVec3,
    time: f64,
    channel: *const c_char,
    gravity: *mut AnydownVec3,
) -> AnydownStatus {
    // SAFETY: the header's rules, for one point.
    unsafe { anydown_gravity_many(scene, &point, 1, time, channel, gravity) }
}

/// The same for `count` points; `gravity` may be `points`. From 256 up it uses vector instructions and the scene's own threads,
/// and then its last bits depend on the machine. A point that is not finite has no pull.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anydown_gravity_many(
    scene: Option<&AnydownScene>,
    points: *const AnydownVec3,
    count: usize,
    time: f64,
    channel: *const c_char,
    gravity: *mut AnydownVec3,
) -> AnydownStatus {
    guarded(|| {
        // SAFETY: the header's rules.
        let (scene, time, channel) = (given("scene", scene)?, seconds(time)?, unsafe {
            text("channel", channel)?
        });
        let (field, space) = (&scene.level.field, scene.space);
        if count > 0 && (points.is_null() || gravity.is_null()) {
            return Err(Failure::argument("`points` or `gravity` is null"));
        }
        // SAFETY: each holds `count`, and no reference is made to either, so they may be one array.
        let (read, write) = (
            |index: usize| space.ours(unsafe { points.add(index).read() }),
            |index: usize, pull| unsafe { gravity.add(index).write(space.theirs(pull)) },
        );
        if count < FEW {
            (0..count).for_each(|index| {
                write(
                    index,
                    field
                        .sample(Query::new(read(index), time).channel(channel))
                        .gravity,
                )
            });
        } else {
            let ours = Vec::from_iter((0..count).map(read));
            let pulls = scene
                .crew()
                .run(|| Batch::at(time).channel(channel).gravity(field, &ours));
            pulls
                .into_iter()
                .enumerate()
                .for_each(|(index, pull)| write(index, pull));
        }
        Ok(())
    })
}
