// A panel as publish/figure_frames.py writes it. model/shapes.py says what the shapes' fields mean.

/** `start` and `end` are its left and right, or its foot and top, in drawn coordinates. */
export interface AxisData {
  scale: "linear" | "log" | "symlog";
  threshold: number;
  start: number;
  end: number;
  /** Shares of the axis, each with its markup. */
  ticks: [number, string][];
  /** Its label as markup. */
  title: string;
  label: string;
  unit: string;
  categories: string[];
}

export interface LayoutData {
  x: AxisData;
  y: AxisData;
  /** The colour axis. `bar` is a picture of its colour map, or "" if none is shown; the label of `mark` heads it. */
  z: (AxisData & { stops: string[]; mark: number; bar: string }) | null;
  attributes: [plotClass: string, plotStyle: string, areaStyle: string];
}

export type Point = [string | number, string | number];

export interface Path {
  type: "path";
  corners: Point[];
  color: string;
  join: "along" | "apart" | "around";
  width: number;
  /** The lengths of its dashes and of the gaps between them. */
  dash: number[];
  fill: string;
  /** A hatch's tile: its side, its path and that path's width. */
  tile?: [number, string, number];
  opacity: number;
  grounded: boolean;
  band: number[] | null;
}

export interface Symbols {
  type: "symbols";
  at: Point;
  color: string;
  symbol: string;
  /** Its corners at a radius of 1, unless it is round. */
  outline?: [number, number][];
  size: number;
  /** The width of its stroke, or 0 if it is filled. */
  width: number;
  opacity: number;
  sizes: string;
  colors: string;
  palette: string[];
  tail: Point | null;
  edge: [color: string, width: number] | null;
}

export interface Labels {
  type: "labels";
  at: Point;
  color: string;
  anchor: string;
  small: boolean;
  opacity: number;
  texts: string[];
}

export interface Raster {
  type: "raster";
  values: string;
  rgb: boolean;
  opacity: number;
  x_edges: string;
  y_edges: string;
  columns: string;
  rows: string;
}

export type Shape = Path | Symbols | Labels | Raster;

/** One of the author's arrays. If it holds words, its numbers index `categories`, which stand at `places`. */
export interface ArrayData {
  name: string;
  axis: string;
  categories?: string[];
  places?: number[];
  date?: true;
}

export interface MarkData {
  kind: string;
  arrays: ArrayData[];
  computed: string[];
  shapes: Shape[];
  layer: number;
  hover: string;
  /** Its sign in the legend: these shapes, on the arrays of `sample`. */
  swatch: Shape[];
  sample: Record<string, number[]>;
}

/** Whatever gives shapes their numbers. */
export interface ArraySource {
  array(name: string): ArrayLike<number> | undefined;
  /** While this is false, `picture` stands in for a photograph's pixels. */
  isComplete?: boolean;
  picture?: string;
}

export type Size = [width: number, height: number];
