// The shapes of the page's data, for the type checker alone.

/** An event type, the states, or all MPI calls. */
interface EventType {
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
}

/** What the tracks of one type share among all threads. */
interface Kind {
  type: EventType;
  order: number;
  isShown: boolean;
  lanes: Lane[];
  /** A counter's scale, which includes 0. */
  low: number;
  high: number;
}

interface Name {
  label: string;
  source: string;
  type: EventType;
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
  /** In order of their kinds, and downwards within one. */
  lanes: Lane[];
}

/** One line of a track. It has the items from `first` up to `end`, in order of time, and they do not overlap. */
interface Lane {
  kind: Kind;
  thread: Thread;
  first: number;
  end: number;
}

interface Picked {
  lane: Lane;
  item: number;
}

/** Where a lane is drawn. The lanes of a flat row are drawn over each other, in order. */
interface Band {
  lane: Lane;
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

type Cell = string | number | null;

interface Table {
  name: string;
  title: string;
  columns: { heading: string; unit: string }[];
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
  resolution: number;
  warnings: string[];
  notes: string[];
  types: EventType[];
  tables: Table[];
  traffic: Traffic;
}
