//! Loading a scene, and the handle that holds it.

use std::ffi::{CString, c_char};
use std::sync::OnceLock;

use anydown::field::SourceId;
use anydown::formats::{self, Problem, Syntax};
use anydown::{Level, Scene};

use crate::ffi::{finite_time, into_handle, non_null, out_param, required_str, to_c_string};
use crate::pool::WorkerPool;
use crate::space::{AnydownSpace, AnydownVec3, HostSpace};
use crate::status::{AnydownStatus, Error, ffi_call};

const BYTE_ORDER_MARK: char = '\u{feff}';

/// A level: its gravity and its ground.
pub struct AnydownScene {
    pub(crate) level: Level,
    pub(crate) space: HostSpace,
    /// The sources in the order of the file, which is how the caller indexes them.
    pub(crate) sources: Vec<NamedSource>,
    /// The tag of each solid, by its index.
    pub(crate) solid_tags: Vec<CString>,
    /// The tag of each trigger, by its index.
    pub(crate) trigger_tags: Vec<CString>,
    warnings: Vec<CString>,
    pool: OnceLock<WorkerPool>,
}

pub(crate) struct NamedSource {
    id: SourceId,
    pub(crate) name: CString,
}

impl AnydownScene {
    fn new(scene: Scene, problems: &[Problem], space: HostSpace) -> Result<Self, Error> {
        let mut warnings = Vec::new();
        for warning in problems {
            warnings.push(to_c_string(&warning.to_string()));
        }
        if !scene.bodies.is_empty() {
            warnings.push(to_c_string(&format!(
                "the scene's loose bodies ({}) are not simulated, and characters pass through them; \
                 make them rigid bodies of your engine",
                scene.bodies.len()
            )));
        }
        let level = Level::new(scene)?;
        let mut sources = Vec::new();
        for source in &level.scene.sources {
            if let Some(id) = level.field.find(&source.name) {
                let name = to_c_string(&source.name);
                sources.push(NamedSource { id, name });
            }
        }
        let scene = &level.scene;
        Ok(Self {
            solid_tags: scene
                .solids
                .iter()
                .map(|solid| to_c_string(&solid.tag))
                .collect(),
            trigger_tags: scene
                .triggers
                .iter()
                .map(|trigger| to_c_string(&trigger.tag))
                .collect(),
            level,
            space,
            sources,
            warnings,
            pool: OnceLock::new(),
        })
    }

    /// Returns the scene's worker threads, and starts them on first use.
    pub(crate) fn pool(&self) -> &WorkerPool {
        self.pool.get_or_init(WorkerPool::new)
    }

    /// Returns the id of the source at `index`, or an error if there is none.
    pub(crate) fn source_id(&self, index: usize) -> Result<SourceId, Error> {
        let count = self.sources.len();
        match self.sources.get(index) {
            Some(source) => Ok(source.id),
            None => Err(Error::not_found(format!(
                "there is no source {index} among {count}"
            ))),
        }
    }
}

/// Reads a scene file, glTF level, mesh or vector field, or a built-in scene by its name. `space` may be null, for Godot's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anydown_scene_load(
    path: *const c_char,
    space: Option<&AnydownSpace>,
    scene: *mut *mut AnydownScene,
) -> AnydownStatus {
    ffi_call(|| {
        // SAFETY: the header requires text to be null or a C string.
        let path = unsafe { required_str("path", path) }?;
        // SAFETY: the header requires an output to be null or writable.
        let output = unsafe { out_param("scene", scene) }?;
        let space = HostSpace::new(space)?;
        let loaded = formats::load(path)?;
        let scene = AnydownScene::new(loaded.scene, &loaded.warnings, space)?;
        output.write(into_handle(scene));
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
    ffi_call(|| {
        // SAFETY: the header requires text to be null or a C string.
        let content = unsafe { required_str("content", content) }?;
        // SAFETY: the header requires an output to be null or writable.
        let output = unsafe { out_param("scene", scene) }?;
        let space = HostSpace::new(space)?;
        let content = content.trim_start_matches(BYTE_ORDER_MARK);
        // No TOML begins with a brace, or with the slash of a JSON comment.
        let syntax = if content.trim_start().starts_with(['{', '/']) {
            Syntax::Json
        } else {
            Syntax::Toml
        };
        let loaded = formats::parse(content, syntax)?;
        let scene = AnydownScene::new(loaded.scene, &loaded.warnings, space)?;
        output.write(into_handle(scene));
        Ok(())
    })
}

/// Creates a scene with no solids and the same `gravity` everywhere, in units a second squared, for the host to add its triangles to.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anydown_scene_new(
    gravity: AnydownVec3,
    space: Option<&AnydownSpace>,
    scene: *mut *mut AnydownScene,
) -> AnydownStatus {
    ffi_call(|| {
        // SAFETY: the header requires an output to be null or writable.
        let output = unsafe { out_param("scene", scene) }?;
        let space = HostSpace::new(space)?;
        let scene = Scene::default().ambient(space.finite_from_host("gravity", gravity)?);
        output.write(into_handle(AnydownScene::new(scene, &[], space)?));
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
    ffi_call(|| {
        let scene = non_null("scene", scene)?;
        // SAFETY: the header requires an output to be null or writable.
        let feet = unsafe { out_param("feet", feet) }?;
        // SAFETY: the header requires an output to be null or writable.
        let facing = unsafe { out_param("facing", facing) }?;
        let spawn = scene.level.spawn(finite_time(time)?);
        feet.write(scene.space.vector_to_host(spawn.position));
        facing.write(scene.space.direction_to_host(spawn.facing));
        Ok(())
    })
}
