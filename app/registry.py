"""Everything that plugs into the editor's window. One import and one line add another."""

from app import play, source_link
from app.actions import (
    add,
    add_atmosphere,
    add_content,
    add_controls,
    arrange,
    edit,
    export,
    file,
    light,
    prefabs,
    spread,
    view,
)
from editor import overlays, tools
from editor.actions import Action
from editor.overlays import (
    atmosphere,
    gradient,
    lens,
    lights,
    model_handles,
    motion_paths,
    occluders,
    open_prefab,
    shot,
)
from editor.panel import Dock
from editor.panels import (
    asset_browser,
    filter_graph,
    history,
    inspector,
    post_presets,
    problems,
    scatter,
    scene_tree,
    segment_plan,
    stack_view,
    tile_palette,
    timeline,
)
from editor.tools import markers, points, tile_brush
from editor.tools.scatter import ScatterTool
from editor.viewport import Overlay, Tool

PANELS: list[Dock] = [
    # Within an area, the first is the tab on top.
    scene_tree.DOCK,
    segment_plan.DOCK,
    asset_browser.DOCK,
    inspector.DOCK,
    post_presets.DOCK,
    history.DOCK,
    tile_palette.DOCK,
    scatter.DOCK,
    filter_graph.DOCK,
    timeline.DOCK,
    problems.DOCK,
]

TOOLS: list[type[Tool]] = [
    # The first is active at the start.
    tools.SelectTool,
    tools.MoveTool,
    tools.RotateTool,
    tools.ScaleTool,
    tools.PivotTool,
    points.PointsTool,
    tile_brush.TileBrushTool,
    ScatterTool,
    markers.MarkerTool,
]

OVERLAYS: list[type[Overlay]] = [
    # Back to front.
    *segment_plan.OVERLAYS,
    overlays.GridOverlay,
    shot.Shot,
    overlays.CameraFrame,
    shot.CameraLabel,
    overlays.EmptyHint,
    overlays.MarkersOverlay,
    occluders.OccludersOverlay,
    lights.LightsOverlay,
    atmosphere.AtmosphereOverlay,
    motion_paths.MotionPaths,
    lens.LensTabs,
    gradient.GradientHandles,
    model_handles.ModelHandles,
    post_presets.LookLabel,
    overlays.Guides,
    overlays.WipeBar,
    overlays.Rulers,
    open_prefab.OpenPrefabBar,
]

ACTIONS: list[Action] = [
    # In the order of their menus.
    *file.ACTIONS,
    *source_link.ACTIONS,
    *export.ACTIONS,
    *edit.ACTIONS,
    *scene_tree.ACTIONS,
    *asset_browser.ACTIONS,
    *segment_plan.ACTIONS,
    *spread.ACTIONS,
    *add.ACTIONS,
    *add_content.ACTIONS,
    *add_atmosphere.ACTIONS,
    *add_controls.ACTIONS,
    *timeline.ACTIONS,
    *arrange.ACTIONS,
    *light.ACTIONS,
    *prefabs.ACTIONS,
    *scatter.ACTIONS,
    *view.ACTIONS,
    shot.LOOK_THROUGH,
    *stack_view.ACTIONS,
    *post_presets.ACTIONS,
    *play.ACTIONS,
]
