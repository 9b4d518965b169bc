//! Builds a navigation mesh with Recast, by the steps and the defaults of its demo's solo mesh.
//!
//! Only the cell size and the agent differ from the demo's. Logging and timers are off.

use anydown::glam::Vec3;
use anydown::motion::Settings;
use recastnavigation_sys as sys;

use crate::course::Triangles;

/// The width of a voxel, in metres. Recast's manual advises a half or a third of the agent's radius.
const CELL_SIZE: f32 = 0.1;
/// The height of a voxel, in metres.
const CELL_HEIGHT: f32 = 0.05;
/// Islands of fewer cells than this are removed.
const MIN_REGION_AREA: i32 = 8 * 8;
/// Regions of fewer cells than this are merged with a neighbour.
const MERGE_REGION_AREA: i32 = 20 * 20;
/// The longest edge of a contour, in metres.
const MAX_EDGE_LENGTH: f32 = 12.0;
/// A simplified contour stays within this many cells of the voxels' outline.
const MAX_EDGE_ERROR: f32 = 1.3;
const VERTICES_PER_POLYGON: i32 = 6;
/// The spacing of the detail mesh's samples, in metres.
const DETAIL_SAMPLE_DISTANCE: f32 = 6.0 * CELL_SIZE;
/// The detail mesh stays within this many metres of the voxels' surface.
const DETAIL_MAX_ERROR: f32 = CELL_HEIGHT;
/// The flag that every polygon gets, because Detour's filter skips a polygon that has none.
pub(crate) const WALKABLE_FLAG: u16 = 1;

/// An object that Recast or Detour allocated, which is freed on drop.
pub(crate) struct Owned<T> {
    pub(crate) pointer: *mut T,
    free: unsafe extern "C" fn(*mut T),
}

impl<T> Owned<T> {
    /// # Safety
    /// `pointer` must be null, or an object that nothing else owns and that `free` frees.
    pub(crate) unsafe fn new(pointer: *mut T, free: unsafe extern "C" fn(*mut T)) -> Self {
        assert!(!pointer.is_null(), "out of memory");
        Self { pointer, free }
    }
}

impl<T> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: This is the contract of `new`.
        unsafe { (self.free)(self.pointer) }
    }
}

/// A finished mesh, ready for Detour's queries.
pub(crate) struct NavMesh {
    pub(crate) detour: Owned<sys::dtNavMesh>,
    pub(crate) polygon_count: usize,
}

impl NavMesh {
    /// Builds the mesh for an agent with these `settings`, with Y up.
    ///
    /// # Panics
    /// Panics if a stage of Recast fails.
    pub(crate) fn build(triangles: &Triangles, settings: &Settings) -> Self {
        // SAFETY: Each object is paired with its own deleter.
        let context = unsafe { Owned::new(sys::CreateContext(false), sys::DeleteContext) };
        let pipeline = Pipeline { context, settings };
        let heightfield = pipeline.rasterize(triangles);
        let walkable = pipeline.partition(&heightfield);
        drop(heightfield);
        let polygons = pipeline.polygonize(&walkable);
        let detail = pipeline.add_detail(&polygons, &walkable);
        pipeline.finish(&polygons, &detail)
    }
}

/// The stages of the build.
struct Pipeline<'a> {
    context: Owned<sys::rcContext>,
    settings: &'a Settings,
}

impl Pipeline<'_> {
    fn height_in_cells(&self) -> i32 {
        (self.settings.height / CELL_HEIGHT).round() as i32
    }

    fn step_in_cells(&self) -> i32 {
        (self.settings.step_height / CELL_HEIGHT).round() as i32
    }

    /// Voxelizes the triangles, and filters out the spans on which the agent cannot stand.
    fn rasterize(&self, triangles: &Triangles) -> Owned<sys::rcHeightfield> {
        let context = self.context.pointer;
        let points = triangles.vertices.iter().copied();
        let min = points.clone().fold(Vec3::INFINITY, Vec3::min);
        let max = points.fold(Vec3::NEG_INFINITY, Vec3::max);
        let cells = ((max - min) / CELL_SIZE).round().as_ivec3();
        let vertices = triangles.vertices.as_ptr().cast::<f32>();
        let vertex_count = triangles.vertices.len() as i32;
        let indices = triangles.indices.as_ptr().cast::<i32>();
        let triangle_count = triangles.indices.len() as i32;
        let mut areas = vec![0; triangles.indices.len()];
        let height = self.height_in_cells();
        let step = self.step_in_cells();
        // SAFETY: A `Vec3` is three floats, each index names a vertex, and the counts are those of the arrays.
        unsafe {
            let heightfield = Owned::new(sys::rcAllocHeightfield(), sys::rcFreeHeightField);
            let field = heightfield.pointer;
            assert!(sys::rcCreateHeightfield(
                context,
                field,
                cells.x,
                cells.z,
                min.to_array().as_ptr(),
                max.to_array().as_ptr(),
                CELL_SIZE,
                CELL_HEIGHT,
            ));
            sys::rcMarkWalkableTriangles(
                context,
                self.settings.max_slope,
                vertices,
                vertex_count,
                indices,
                triangle_count,
                areas.as_mut_ptr(),
            );
            assert!(sys::rcRasterizeTriangles(
                context,
                vertices,
                vertex_count,
                indices,
                areas.as_ptr(),
                triangle_count,
                field,
                step,
            ));
            sys::rcFilterLowHangingWalkableObstacles(context, step, field);
            sys::rcFilterLedgeSpans(context, height, step, field);
            sys::rcFilterWalkableLowHeightSpans(context, height, field);
            heightfield
        }
    }

    /// Erodes the walkable spans by the agent's radius, and divides them into watershed regions.
    fn partition(
        &self,
        heightfield: &Owned<sys::rcHeightfield>,
    ) -> Owned<sys::rcCompactHeightfield> {
        let context = self.context.pointer;
        let radius = (self.settings.radius / CELL_SIZE).round() as i32;
        // SAFETY: Each pointer is to a live object, which the stage before has filled.
        unsafe {
            let compact = Owned::new(
                sys::rcAllocCompactHeightfield(),
                sys::rcFreeCompactHeightfield,
            );
            assert!(sys::rcBuildCompactHeightfield(
                context,
                self.height_in_cells(),
                self.step_in_cells(),
                heightfield.pointer,
                compact.pointer,
            ));
            assert!(sys::rcErodeWalkableArea(context, radius, compact.pointer));
            assert!(sys::rcBuildDistanceField(context, compact.pointer));
            assert!(sys::rcBuildRegions(
                context,
                compact.pointer,
                0,
                MIN_REGION_AREA,
                MERGE_REGION_AREA
            ));
            compact
        }
    }

    /// Traces the regions' contours, and divides them into convex polygons.
    fn polygonize(&self, walkable: &Owned<sys::rcCompactHeightfield>) -> Owned<sys::rcPolyMesh> {
        let context = self.context.pointer;
        // SAFETY: Each pointer is to a live object, which the stage before has filled.
        unsafe {
            let contours = Owned::new(sys::rcAllocContourSet(), sys::rcFreeContourSet);
            assert!(sys::rcBuildContours(
                context,
                walkable.pointer,
                MAX_EDGE_ERROR,
                (MAX_EDGE_LENGTH / CELL_SIZE).round() as i32,
                contours.pointer,
                sys::rcBuildContoursFlags_RC_CONTOUR_TESS_WALL_EDGES as i32,
            ));
            let polygons = Owned::new(sys::rcAllocPolyMesh(), sys::rcFreePolyMesh);
            assert!(sys::rcBuildPolyMesh(
                context,
                contours.pointer,
                VERTICES_PER_POLYGON,
                polygons.pointer
            ));
            polygons
        }
    }

    /// Samples the height of the ground inside each polygon.
    fn add_detail(
        &self,
        polygons: &Owned<sys::rcPolyMesh>,
        walkable: &Owned<sys::rcCompactHeightfield>,
    ) -> Owned<sys::rcPolyMeshDetail> {
        // SAFETY: Each pointer is to a live object, which an earlier stage has filled.
        unsafe {
            let detail = Owned::new(sys::rcAllocPolyMeshDetail(), sys::rcFreePolyMeshDetail);
            assert!(sys::rcBuildPolyMeshDetail(
                self.context.pointer,
                polygons.pointer,
                walkable.pointer,
                DETAIL_SAMPLE_DISTANCE,
                DETAIL_MAX_ERROR,
                detail.pointer,
            ));
            detail
        }
    }

    /// Packs the polygons into Detour's mesh of one tile.
    fn finish(
        &self,
        polygons: &Owned<sys::rcPolyMesh>,
        detail: &Owned<sys::rcPolyMeshDetail>,
    ) -> NavMesh {
        // SAFETY: Both meshes are filled, and outlive the parameters that point into them. Zero is valid for
        // every parameter. The flag gives the tile's data to the new mesh, which frees it.
        unsafe {
            let polygons = &*polygons.pointer;
            let detail = &*detail.pointer;
            let flags = vec![WALKABLE_FLAG; polygons.npolys as usize];
            let mut parameters = sys::dtNavMeshCreateParams {
                verts: polygons.verts,
                vertCount: polygons.nverts,
                polys: polygons.polys,
                polyFlags: flags.as_ptr(),
                polyAreas: polygons.areas,
                polyCount: polygons.npolys,
                nvp: polygons.nvp,
                detailMeshes: detail.meshes,
                detailVerts: detail.verts,
                detailVertsCount: detail.nverts,
                detailTris: detail.tris,
                detailTriCount: detail.ntris,
                bmin: polygons.bmin,
                bmax: polygons.bmax,
                walkableHeight: self.settings.height,
                walkableRadius: self.settings.radius,
                walkableClimb: self.settings.step_height,
                cs: CELL_SIZE,
                ch: CELL_HEIGHT,
                buildBvTree: true,
                ..std::mem::zeroed()
            };
            let mut data = std::ptr::null_mut();
            let mut size = 0;
            assert!(sys::dtCreateNavMeshData(
                &mut parameters,
                &mut data,
                &mut size
            ));
            let detour = Owned::new(sys::dtAllocNavMesh(), sys::dtFreeNavMesh);
            let status =
                (*detour.pointer).init1(data, size, sys::dtTileFlags_DT_TILE_FREE_DATA as i32);
            assert_eq!(status, sys::DT_SUCCESS);
            NavMesh {
                detour,
                polygon_count: flags.len(),
            }
        }
    }
}
