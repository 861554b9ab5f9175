// The shapes of the page's data, for the type checker alone.

type Colouring = import("./colours.js").Colouring;
type Theme = import("./colours.js").Theme;
type Items = import("./items.js").Items;
type Raster = import("./raster.js").Raster;
type Highlighting = import("./search.js").Highlighting;
type Timeline = import("./timeline.js").Timeline;
type Trace = import("./trace.js").Trace;
type View = import("./view.js").View;

/** An event type, the states, or all MPI calls. */
interface TypeDefinition {
  name: string;
  /** 0 for the latter two. */
  number: number;
  shape: "slices" | "states" | "instants" | "counter";
  unit: string;
  /** Its track comes first. */
  leads: boolean;
  /** A value counts what happened since the one before, and its item spans that time. */
  isSinceLast: boolean;
  isMinor: boolean;
  isDescribed: boolean;
  /** Work for spans; or a key with a span's number, with that of a slice's span, or with the program's values. */
  role: "work" | "span" | "forSpan" | "program" | "";
}

/** With what its tracks share among all threads. */
interface Type extends TypeDefinition {
  order: number;
  isShown: boolean;
  lines: Line[];
  /** A counter's scale, which includes 0. */
  low: number;
  high: number;
}

/** The value is a quantity if its type is a counter, and otherwise the number of a name. */
interface Attribute {
  type: Type;
  value: number | string;
}

interface Name {
  label: string;
  source: string;
  type: Type;
}

interface Task {
  label: string;
  place: string;
  threads: Thread[];
  isOpen: boolean;
}

interface Thread {
  index: number;
  name: string;
  task: Task;
  /** In order of their types, and downwards within one. */
  lines: Line[];
}

/** One depth of a track. It has the items from `first` up to `end`, in order of time, and they do not overlap. */
interface Line {
  type: Type;
  thread: Thread;
  first: number;
  end: number;
}

interface Picked {
  line: Line;
  item: number;
}

/** Where a line is drawn. The lines of a flat row are drawn over each other, in order. */
interface Band {
  line: Line;
  top: number;
  height: number;
}

/** The heading of a task, or one of its threads. */
interface Row {
  task: Task;
  thread: Thread | null;
  top: number;
  height: number;
}

interface VisibleRow extends Row {
  bands: Band[];
  isFlat: boolean;
}

/** What rows are painted from, and on. The raster is clear, and as large as the canvas. */
interface Scene {
  raster: Raster;
  trace: Trace;
  view: View;
  theme: Theme;
  highlight: Highlighting;
}

type Cell = string | number | null;

interface Table {
  name: string;
  title: string;
  columns: { heading: string; unit: string; isWhole: boolean }[];
  rows: Cell[][];
  allRows: number;
  notes: string[];
  parts: Table[];
  /** In a tree, each row follows its parent. */
  depthColumn?: number;
}

interface Traffic {
  groups: [Cell, Cell][];
  counts: number[];
  bytes: number[];
}

/** As ../outline.cpp writes it. */
interface Outline {
  title: string;
  startMs: number;
  duration: number;
  isProfile: boolean;
  events: number;
  allArrows: number;
  allItems: number;
  warnings: string[];
  notes: string[];
  types: TypeDefinition[];
  tables: Table[];
  traffic?: Traffic;
}
