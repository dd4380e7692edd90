// Generated from app.protocol by `make types`. Do not edit.

export interface Protocol {
  parts?: Parts;
  messages?: Messages;
}
/**
 * The parts that frames carry, by name.
 */
export interface Parts {
  setup: Setup;
  status: Status;
  looking: Looking;
  step: Step;
  standing: Standing | null;
  workings: Workings;
  points: Points | null;
  prediction: Prediction;
  curves: Curves;
  rivals: Rivals | null;
  histograms: Histograms | null;
  weight_curve: WeightCurve | null;
  check: Checked | null;
  gradients: Gradients | null;
  landscape: Landscape | null;
  sweep: SweepResult | null;
  trouble: Diagnosis | null;
  graph: FormulaGraph | null;
  flow: Flow | null;
  notice: Notice;
  saving: Saving;
  classroom: Headcount;
  attendance: Attendance;
  calls: Calls;
  caption: Caption;
  question: Question | null;
  reply: Reply | null;
}
export interface Setup {
  edition: number;
  title: string;
  example: string | null;
  seed: number;
  layers: number[];
  activations: ("sigmoid" | "tanh" | "relu" | "leaky_relu" | "softplus" | "linear" | "softmax")[];
  wiring: Wired;
  phases: Phase[];
  init: InitOutput;
  dropout: number[];
  training: Training;
  largest_batch: number;
  source: "named" | "inline" | "table";
  named: NamedDataOutput | null;
  drawn: boolean;
  samples_digest: string;
  task: "classes" | "bits" | "quantities";
  encoding: Encoding;
  input_names: string[];
  output_names: string[];
  samples: number;
  test_samples: number;
  rows_with_gaps: number;
  image_side: number | null;
  fits_probabilities: boolean;
}
/**
 * Each parameter is its layer, its neuron and its source.
 */
export interface Wired {
  skips: [number, number, number | null, ...unknown[]][];
  absent: [number, number, number | null, ...unknown[]][];
  frozen: [number, number, number | null, ...unknown[]][];
  has_biases: boolean;
  names: string[][];
}
export interface Phase {
  kind: "sample" | "forward" | "cost" | "backward" | "update";
  layer: number;
}
export interface InitOutput {
  /**
   * @default "scaled"
   */
  kind: "scaled" | "glorot" | "he" | "uniform" | "normal";
  /**
   * @default 1
   */
  scale: number;
}
export interface Training {
  /**
   * @default "quadratic"
   */
  cost: "quadratic" | "squared" | "mean_squared" | "absolute" | "cross_entropy";
  /**
   * @default "sgd"
   */
  optimizer: "sgd" | "nesterov" | "adagrad" | "rmsprop" | "adam";
  /**
   * @default 0.1
   */
  learning_rate: number;
  /**
   * @default 1
   */
  batch_size: number;
  /**
   * @default "mean"
   */
  reduction: "mean" | "sum";
  /**
   * @default 0
   */
  momentum: number;
  /**
   * @default 0
   */
  l1: number;
  /**
   * @default 0
   */
  l2: number;
  /**
   * @default true
   */
  shuffle: boolean;
  /**
   * @default true
   */
  train_biases: boolean;
  /**
   * @default null
   */
  epochs: number | null;
  /**
   * @default null
   */
  target_cost: number | null;
}
export interface NamedDataOutput {
  /**
   * @maxItems 1000
   * @default []
   */
  edits: SampleEdit[];
  name:
    | "and"
    | "or"
    | "xor"
    | "parity"
    | "circle"
    | "quadrants"
    | "blobs"
    | "moons"
    | "spiral"
    | "sine"
    | "surface"
    | "iris"
    | "penguins"
    | "penguins-2d"
    | "mnist"
    | "symmetry"
    | "encoder";
  /**
   * @default null
   */
  size: number | null;
  /**
   * @default null
   */
  noise: number | null;
  /**
   * @default null
   */
  test_share: number | null;
  /**
   * @default 0
   */
  seed: number;
  /**
   * @maxItems 5
   * @default []
   */
  features: ("x1^2" | "x2^2" | "x1*x2" | "sin(x1)" | "sin(x2)")[];
}
/**
 * One number of a training sample, typed over the original.
 */
export interface SampleEdit {
  sample: number;
  part: "inputs" | "targets";
  neuron: number;
  value: number;
}
export interface Encoding {
  inputs: [Column, ...Column[]];
  targets: [Column, ...Column[]];
  /**
   * @maxItems 5
   * @default []
   */
  features: ("x1^2" | "x2^2" | "x1*x2" | "sin(x1)" | "sin(x2)")[];
}
/**
 * A quantity, which becomes (value − mean) / scale, or a set of categories.
 *
 * Categories get a neuron each. Two categories may share one neuron, which is 1 for the second.
 */
export interface Column {
  name: string;
  /**
   * @default 0
   */
  mean: number;
  /**
   * @default 1
   */
  scale: number;
  /**
   * @default null
   */
  categories: [string, ...string[]] | null;
  /**
   * @default true
   */
  one_hot: boolean;
  /**
   * @default null
   */
  written: Writing | null;
}
/**
 * How a column's numbers were written, so that a new value can be read in the same way.
 */
export interface Writing {
  /**
   * @default null
   */
  decimal: "." | "," | null;
  /**
   * @default false
   */
  thousands: boolean;
  /**
   * @default ""
   */
  unit: string;
  /**
   * @default false
   */
  ticks: boolean;
}
export interface Status {
  playing: boolean;
  pace: "phase" | "sample" | "epoch" | "max" | "auto";
  speed: "phase" | "sample" | "epoch" | "max" | "auto";
  phase: number;
  last_phase: number;
  step: number;
  first_step: number;
  epochs: number;
  stopped: "epochs" | "target_cost" | "diverged" | "gap" | null;
  altered: boolean;
  can_undo: boolean;
  undo:
    | "settings"
    | "parameter"
    | "sample"
    | "name"
    | "restart"
    | "network"
    | "data"
    | "point"
    | "open"
    | "remedy"
    | "formula"
    | "variable"
    | null;
  redo:
    | "settings"
    | "parameter"
    | "sample"
    | "name"
    | "restart"
    | "network"
    | "data"
    | "point"
    | "open"
    | "remedy"
    | "formula"
    | "variable"
    | null;
  remark: Remark | null;
  jobs: JobProgress[];
}
/**
 * What the last command did that the screen alone would not tell.
 */
export interface Remark {
  kind: "undone" | "redone" | "cut_short" | "left_behind" | "new_settings";
  deed:
    | "settings"
    | "parameter"
    | "sample"
    | "name"
    | "restart"
    | "network"
    | "data"
    | "point"
    | "open"
    | "remedy"
    | "formula"
    | "variable";
  revision: number;
  /**
   * @default 0
   */
  steps: number;
}
export interface JobProgress {
  name: "seek" | "check" | "gradients" | "landscape" | "sweep" | "race";
  percent: number;
}
export interface Looking {
  view: View;
}
/**
 * What the room's owner is looking at. It survives a reload, and a class sees the same.
 */
export interface View {
  /**
   * @default null
   */
  notation: "layers" | "neurons" | "classic" | "partials" | null;
  /**
   * @default false
   */
  suggested: boolean;
  /**
   * @default null
   */
  usual: "layers" | "neurons" | "classic" | "partials" | null;
  /**
   * @default false
   */
  thresholds: boolean;
  /**
   * @default null
   */
  selection: Selection | null;
  /**
   * @default null
   */
  gate: ChosenNode | null;
  /**
   * @default 0
   */
  sample: number;
  /**
   * @default 4
   */
  digits: number;
  /**
   * @default "formula"
   */
  detail: "formula" | "matrices" | "batch" | "check";
  /**
   * @default "prediction"
   */
  panel: "prediction" | "landscape" | "histograms" | "gradients" | "sweep" | "pictures" | "digit";
  /**
   * @default null
   */
  axes: [PlaceOutput, PlaceOutput, ...PlaceOutput[]] | null;
  /**
   * @default "training"
   */
  compared: "training" | "test";
  /**
   * @default "delta"
   */
  chart: "delta" | "change" | "weight";
  /**
   * @default null
   */
  edges: "weights" | "errors" | "changes" | null;
  /**
   * @default false
   */
  plain: boolean;
}
/**
 * The formula bar explains it in the phase in which it was made, and otherwise follows the phase.
 */
export interface Selection {
  layer: number;
  neuron: number;
  /**
   * @default null
   */
  source: number | null;
  /**
   * @default false
   */
  bias: boolean;
  /**
   * @default false
   */
  target: boolean;
  /**
   * @default null
   */
  topic: "sum" | "error" | "gradient" | "change" | null;
  /**
   * @default 0
   */
  phase: number;
}
/**
 * Of a formula's graph. It holds for the phase in which it was chosen.
 */
export interface ChosenNode {
  node: number;
  phase: number;
}
/**
 * A neuron, which also stands for its bias, or with a source the weight into it.
 */
export interface PlaceOutput {
  layer: number;
  neuron: number;
  /**
   * @default null
   */
  source: number | null;
}
/**
 * Of a large batch, only the rows around the sample on show. Weights are those before the update.
 */
export interface Step {
  edition: number;
  revision: number;
  number: number;
  trial: "sample" | "test_sample" | "picture" | "unlabelled" | "faulty" | null;
  training: Training;
  batch_size: number;
  first_row: number;
  row: number;
  samples: number[];
  inputs: Float64Array;
  targets: Float64Array;
  sample_costs: Float64Array;
  cost: number | null;
  cost_after: number | null;
  input_error: Float64Array | null;
  layers: StepLayer[];
  skips: {
    [k: string]: Float64Array;
  };
}
export interface StepLayer {
  z: Float64Array;
  a: Float64Array;
  slope: Float64Array;
  arriving: Float64Array | null;
  delta: Float64Array;
  mask: Float64Array | null;
  weights: Float64Array;
  biases: Float64Array;
  weight_gradient: Float64Array;
  bias_gradient: Float64Array;
  weight_change: Float64Array;
  bias_change: Float64Array;
  recalled: {
    [k: string]: Float64Array[];
  };
  remembered: {
    [k: string]: Float64Array[];
  };
}
/**
 * What a follower's `step` leaves out because no phase changes it.
 */
export interface Standing {
  inputs: Float64Array;
  layers: StandingLayer[];
}
export interface StandingLayer {
  weights: Float64Array;
  biases: Float64Array;
  recalled: {
    [k: string]: Float64Array[];
  };
}
export interface Workings {
  notations: {
    [k: string]: Told;
  };
}
/**
 * In one notation.
 */
export interface Told {
  layers: {
    [k: string]: Explained;
  }[];
  matrices: {
    [k: string]: Explained;
  }[];
  why: {
    forward?: Reason[];
    cost?: Reason[];
    output?: Reason[];
    hidden?: Reason[];
    update?: Reason[];
  };
}
export interface Explained {
  sentence: string;
  equations: Equation[];
}
export interface Equation {
  left: number | any[];
  lines: (number | any[])[];
}
export interface Reason {
  sentence: string;
  formula: string;
}
export interface Points {
  dimensions: number;
  x_range: number[];
  y_range: number[];
  answer_range: number[];
  training: Cloud;
  test: Cloud;
}
/**
 * The first samples of a set, in the network's units. With one input, y is the first target.
 */
export interface Cloud {
  x: Float64Array;
  y: Float64Array;
  answer: Float64Array;
}
/**
 * The confusion matrix and the scatter use the test set, if there is one.
 */
export interface Prediction {
  cost: number;
  accuracy: number | null;
  test_cost: number | null;
  test_accuracy: number | null;
  measured: number | null;
  dead: number[][];
  /**
   * @default null
   */
  maps: Maps | null;
  /**
   * @default null
   */
  confusion: Confusion | null;
  /**
   * @default null
   */
  scatter: Scatter | null;
}
/**
 * Square pictures over the plane, top row first. 0 is most negative, 128 zero and 255 most positive.
 */
export interface Maps {
  side: number;
  output: Uint8Array;
  classes: Uint8Array | null;
  neurons: (Uint8Array | null)[];
  curve: Float64Array | null;
}
/**
 * A row per true class and a column per answer. `examples` holds one sample of each cell.
 */
export interface Confusion {
  counts: number[][];
  examples: number[][];
}
export interface Scatter {
  targets: Float64Array;
  outputs: Float64Array;
}
/**
 * The sizes have one curve per layer.
 */
export interface Curves {
  steps: Float64Array;
  epochs: Float64Array;
  cost: Float64Array;
  test_cost: Float64Array | null;
  sample_cost: Float64Array;
  delta_sizes: Float64Array[];
  change_sizes: Float64Array[];
}
export interface Rivals {
  differences: {
    [k: string]: boolean | number | string | number[] | string[] | null;
  };
  runs: RivalCurves[];
}
/**
 * The sizes are the first layer's.
 */
export interface RivalCurves {
  slot: number;
  pinned: boolean;
  differences: {
    [k: string]: boolean | number | string | number[] | string[] | null;
  };
  epochs: Float64Array;
  cost: Float64Array;
  test_cost: Float64Array;
  delta: Float64Array;
  change: Float64Array;
}
export interface Histograms {
  samples: number;
  activations: Histogram;
  errors: Histogram;
}
export interface Histogram {
  low: number;
  high: number;
  counts: Float64Array[];
  zeros: number[];
  typical: number[];
}
export interface WeightCurve {
  epochs: Float64Array;
  values: Float64Array;
  rivals: RivalPath[];
}
export interface RivalPath {
  slot: number;
  epochs: Float64Array;
  values: Float64Array[];
}
/**
 * One parameter's check; with `checked` above 1, the worst of so many.
 */
export interface Checked {
  revision: number;
  place: PlaceOutput;
  of_all: boolean;
  checked: number;
  parameters: number;
  epsilon: number;
  cost_above: number;
  cost_below: number;
  measured: number;
  backpropagated: number;
  difference: number;
  kink: boolean;
}
export interface Gradients {
  revision: number;
  true: Arrow;
  pattern: Arrow;
  batch: Arrow;
  patterns: Arrow[];
  batch_sizes: number[];
  mean_angles: (number | null)[];
}
/**
 * A gradient, turned about the true one into the plane of the drawing. Length and angle stay exact.
 */
export interface Arrow {
  along: number;
  across: number;
  length: number;
  angle: number | null;
}
/**
 * `costs` has a row for each value of `seconds`.
 */
export interface Landscape {
  revision: number;
  first: PlaceOutput;
  second: PlaceOutput;
  firsts: Float64Array;
  seconds: Float64Array;
  costs: Float64Array;
  lowest: number[];
  has_minimum: boolean;
  epochs: number;
  path_firsts: Float64Array;
  path_seconds: Float64Array;
  rivals: RivalPath[];
  subset: number | null;
}
export interface SweepResult {
  over_seeds: boolean;
  criterion: number;
  epochs: number;
  trials: TrialResult[];
}
export interface TrialResult {
  seed: number;
  learning_rate: number;
  cost: number;
  stopped: "epochs" | "target_cost" | "diverged";
  reached_at: number | null;
}
/**
 * Why the run does not learn. `remedy` names the changes with which a trial did.
 */
export interface Diagnosis {
  cause:
    | "blown_up"
    | "dead_neurons"
    | "saturated"
    | "symmetric"
    | "targets_out_of_reach"
    | "too_simple"
    | "stalled"
    | "overfitting";
  sentence: string;
  neurons: PlaceOutput[];
  remedy: {
    [k: string]: number | string | number[];
  } | null;
}
export interface FormulaGraph {
  text: string;
  title: string;
  example: string | null;
  origin: Origin | null;
  has_arriving: boolean;
  cost: string;
  learning_rate: number;
  frozen: string[];
  nodes: GraphNode[];
  edges: GraphEdge[];
}
/**
 * The neuron that it was unfolded from.
 */
export interface Origin {
  layer: number;
  neuron: number;
  /**
   * @default 0
   */
  folded: number;
}
/**
 * A number has no place, and a variable no gate.
 */
export interface GraphNode {
  name: string;
  symbol: string;
  is_named: boolean;
  derivative: string;
  place: [number, number, ...unknown[]] | null;
  gate: string;
  face: string;
  stage: string;
  inputs: number[];
  why: string;
  forward_phase: number;
  gradient_phase: number;
}
export interface GraphEdge {
  source: number;
  gate: number;
  phase: number;
  lanes: number[];
  derivative: string;
  rule: string;
  working: (number | any[]) | null;
}
/**
 * Its arrays are by node, or by edge.
 */
export interface Flow {
  phase: number | null;
  values: Float64Array;
  gradients: Float64Array;
  locals: Float64Array;
  shares: Float64Array;
  next_values: Float64Array;
  kinks: {
    [k: string]: string;
  };
  faulty: number | null;
  obstacle: Said | null;
  stopped: "steps" | "settled" | "diverged" | null;
  curve: [number, number, ...unknown[]][];
  epsilon: number;
  nudges: Nudge[];
}
/**
 * The page translates it.
 */
export interface Said {
  template: string;
  values: {
    [k: string]: string | number;
  };
}
export interface Nudge {
  node: number;
  above: number;
  below: number;
  measured: number;
  backpropagated: number;
  kink: boolean;
}
/**
 * The page translates the template. The number tells a repeated notice from the one before.
 */
export interface Notice {
  template: string;
  values: {
    [k: string]: string | number;
  };
  number: number;
}
export interface Saving {
  saved: boolean;
  failing: boolean;
}
/**
 * For the teacher alone.
 */
export interface Headcount {
  on: boolean;
  pupils: number;
  answered: number;
}
export interface Attendance {
  teacher: boolean;
  closed: boolean;
}
/**
 * Goes up whenever pupils who try a copy are to come back.
 */
export interface Calls {
  count: number;
}
/**
 * What the teacher's lesson says just now.
 */
export interface Caption {
  texts: TextOutput[];
}
export interface TextOutput {
  en: string;
  /**
   * @default null
   */
  de: string | null;
  /**
   * @default null
   */
  cs: string | null;
}
export interface Question {
  poll: number;
  round: number;
  stage: "open" | "collected" | "revealed";
  form: "number" | "sign" | "mistake";
  value: ValueOutput | GateValue | null;
  aided: boolean;
  digits: number;
  briefs: {
    [k: string]: Brief;
  };
  givens: {
    [k: string]: number;
  };
  choices: Choice[];
  practice: Practice | null;
  totals: Total[] | null;
  solution: Solution | null;
}
/**
 * Layer 1 is the first after the input. Neurons, sources and the batch's samples count from 0.
 */
export interface ValueOutput {
  kind: "activation" | "delta" | "error" | "weight" | "bias";
  layer: number;
  neuron: number;
  /**
   * @default 0
   */
  source: number;
  /**
   * @default 1
   */
  back: number;
  /**
   * @default 0
   */
  sample: number;
}
/**
 * Of a formula: a gate's value, or a gradient. A node is known by its name, or by its number.
 */
export interface GateValue {
  kind: "value" | "gradient";
  node: number | string;
}
/**
 * All that it takes to answer, in one notation.
 */
export interface Brief {
  numbers: GivenNumber[];
  rests: GivenRest[];
  functions: number[];
  rules: string[];
}
export interface GivenNumber {
  name:
    | "z"
    | "mask"
    | "a"
    | "slope"
    | "target"
    | "cost"
    | "arriving"
    | "delta"
    | "value"
    | "share"
    | "gradient"
    | "previous"
    | "change"
    | "updated"
    | "learning_rate"
    | "momentum"
    | "l1"
    | "l2"
    | (string & {});
  layer: number;
  neuron: number;
  source: number | null;
  sample: number | null;
  number: number;
}
/**
 * What the terms that are not listed add up to. `each` is one of them, in shorthand.
 */
export interface GivenRest {
  terms: number;
  each: string;
  number: number;
}
export interface Choice {
  key: string;
  name: string;
}
export interface Practice {
  values: (ValueOutput | GateValue)[];
  /**
   * @default ""
   */
  link: string;
  /**
   * @default null
   */
  homework: string | null;
}
export interface Total {
  name: string;
  count: number;
  right: boolean;
}
/**
 * `usual` holds what the mistakes would have given, for a show of hands.
 */
export interface Solution {
  number: number | null;
  choice: Choice | null;
  usual: WrongNumber[];
}
export interface WrongNumber {
  name: string;
  number: number;
}
/**
 * One pupil's own answer, for that pupil alone.
 */
export interface Reply {
  poll: number;
  text: string;
  credited: boolean | null;
  feedback: string | null;
  /**
   * @default null
   */
  first: string | null;
}
export interface Messages {
  hello: Own | Follow;
  command:
    | Look
    | Play
    | Train
    | TurnSample
    | KeepTraining
    | SetPace
    | Move
    | GoToPhase
    | Seek
    | Cancel
    | TrySample
    | TryPicture
    | Configure
    | Toggle
    | SetParameter
    | SetSample
    | Undo
    | Redo
    | Discard
    | Open
    | Restart
    | ApplyRemedy
    | OpenTrial
    | StartAt
    | Reshape
    | ChangeLayer
    | AddLayer
    | AdjustInit
    | Wire
    | Rewire
    | ToggleNames
    | NameNeuron
    | ChooseData
    | AdjustData
    | AddPoint
    | ErasePoint
    | CheckGradient
    | CompareGradients
    | SurveyLandscape
    | Sweep
    | Race
    | Pin
    | Unpin
    | TypeFormula
    | SetVariable
    | FreezeVariable
    | Unfold
    | Fold
    | Ask
    | PlantMistake
    | Conduct
    | Answer
    | FreshNumbers
    | Practise
    | StartClass
    | EndClass
    | Admit
    | CallBack
    | Tell;
}
/**
 * The first message of a room's owner. If there is no such room yet, `start` makes it.
 *
 * `browser` is the same for all tabs of one browser, which together get a share of the server.
 */
export interface Own {
  type: "own";
  secret: string;
  /**
   * @default null
   */
  start?: Open | null;
  /**
   * @default null
   */
  browser?: string | null;
}
export interface Open {
  type: "open";
  /**
   * @default "xor"
   */
  example?: string;
  /**
   * @default null
   */
  link?: string | null;
  /**
   * @default null
   */
  formula?: Formula | null;
  /**
   * @default null
   */
  pace?: "phase" | "sample" | "epoch" | "max" | "auto" | null;
}
export interface Formula {
  /**
   * @default 1
   */
  format?: 1;
  /**
   * @default ""
   */
  title?: string;
  formula: string;
  values: {
    [k: string]: number;
  };
  /**
   * @maxItems 20
   * @default []
   */
  frozen?: string[];
  /**
   * @default 0.05
   */
  learning_rate?: number;
  /**
   * @default null
   */
  arriving?: number | null;
  /**
   * @default "C"
   */
  cost?: string;
}
/**
 * The first message of a pupil.
 */
export interface Follow {
  type: "follow";
  pupil: string;
}
export interface Look {
  type: "look";
  changes: {
    [k: string]: unknown;
  };
}
/**
 * Without `playing`, toggles.
 */
export interface Play {
  type: "play";
  /**
   * @default null
   */
  playing?: boolean | null;
}
/**
 * Plays at the pace that was last chosen. Without `playing`, toggles.
 */
export interface Train {
  type: "train";
  /**
   * @default null
   */
  playing?: boolean | null;
}
/**
 * Shows another sample of the batch.
 */
export interface TurnSample {
  type: "turn_sample";
  by: -1 | 1;
}
/**
 * Goes on beyond a goal that was reached, at the pace that reached it.
 */
export interface KeepTraining {
  type: "keep_training";
}
export interface SetPace {
  type: "pace";
  pace: "phase" | "sample" | "epoch" | "max" | "auto";
}
export interface Move {
  type: "move";
  by: "phase" | "sample" | "epoch";
  /**
   * @default false
   */
  back?: boolean;
}
export interface GoToPhase {
  type: "phase";
  phase: number;
}
export interface Seek {
  type: "seek";
  step: number;
}
export interface Cancel {
  type: "cancel";
  job: "seek" | "check" | "gradients" | "landscape" | "sweep" | "race";
}
/**
 * Sends one sample through the network without learning it. Without a sample, ends the trial.
 */
export interface TrySample {
  type: "try_sample";
  /**
   * @default null
   */
  sample?: number | null;
  /**
   * @default false
   */
  test?: boolean;
}
/**
 * A drawn digit, as base64 of its grey values. The error flows back once it has a label.
 */
export interface TryPicture {
  type: "try_picture";
  picture: string;
  /**
   * @default null
   */
  label?: number | null;
}
/**
 * Changes keys of `training`, mid-run.
 */
export interface Configure {
  type: "configure";
  changes: {
    [k: string]: unknown;
  };
}
export interface Toggle {
  type: "toggle";
  setting: "shuffle" | "train_biases";
}
export interface SetParameter {
  /**
   * @default null
   */
  draft?: number | null;
  type: "set_parameter";
  place: PlaceInput;
  value: number;
}
/**
 * A neuron, which also stands for its bias, or with a source the weight into it.
 */
export interface PlaceInput {
  layer: number;
  neuron: number;
  /**
   * @default null
   */
  source?: number | null;
}
/**
 * Changes one number of the sample on show.
 */
export interface SetSample {
  /**
   * @default null
   */
  draft?: number | null;
  type: "set_sample";
  part: "inputs" | "targets";
  neuron: number;
  value: number;
  /**
   * @default null
   */
  sample?: number | null;
}
export interface Undo {
  type: "undo";
}
export interface Redo {
  type: "redo";
}
/**
 * Takes back the numbers of this draft, if they were the last thing done.
 */
export interface Discard {
  type: "discard";
  draft: number;
}
/**
 * From the same starting weights, or from new ones that this seed, or the next one, draws.
 */
export interface Restart {
  type: "restart";
  /**
   * @default null
   */
  seed?: number | null;
  /**
   * @default false
   */
  next_seed?: boolean;
}
/**
 * Starts again with the remedy on offer, and trains.
 */
export interface ApplyRemedy {
  type: "remedy";
}
/**
 * One run of the last sweep, from its start.
 */
export interface OpenTrial {
  type: "open_trial";
  index: number;
}
/**
 * From the present weights, but for the landscape's two.
 */
export interface StartAt {
  type: "start_at";
  /**
   * @maxItems 2
   */
  axes: [PlaceInput, PlaceInput, ...PlaceInput[]];
  /**
   * @maxItems 2
   */
  values: [number, number, ...unknown[]];
}
export interface Reshape {
  type: "reshape";
  /**
   * @default null
   */
  hidden?: number[] | null;
  /**
   * @default null
   */
  activations?: ("sigmoid" | "tanh" | "relu" | "leaky_relu" | "softplus" | "linear" | "softmax")[] | null;
  /**
   * @default null
   */
  cost?: "quadratic" | "squared" | "mean_squared" | "absolute" | "cross_entropy" | null;
  /**
   * @default null
   */
  init?: InitInput | null;
  /**
   * @default null
   */
  dropout?: number[] | null;
}
export interface InitInput {
  /**
   * @default "scaled"
   */
  kind?: "scaled" | "glorot" | "he" | "uniform" | "normal";
  /**
   * @default 1
   */
  scale?: number;
}
/**
 * Without a layer, changes all hidden ones. One that is left without neurons is removed.
 */
export interface ChangeLayer {
  type: "change_layer";
  /**
   * @default null
   */
  layer?: number | null;
  /**
   * @default null
   */
  size?: number | null;
  /**
   * @default 0
   */
  by?: -1 | 0 | 1;
  /**
   * @default null
   */
  activation?: "sigmoid" | "tanh" | "relu" | "leaky_relu" | "softplus" | "linear" | "softmax" | null;
  /**
   * @default null
   */
  dropout?: number | null;
}
/**
 * It takes this place, or the one before the output, and is like its neighbour.
 */
export interface AddLayer {
  type: "add_layer";
  /**
   * @default null
   */
  layer?: number | null;
}
export interface AdjustInit {
  type: "adjust_init";
  /**
   * @default null
   */
  kind?: "scaled" | "glorot" | "he" | "uniform" | "normal" | null;
  /**
   * @default null
   */
  scale?: number | null;
}
/**
 * Removes, freezes or adds one edge or bias.
 */
export interface Wire {
  type: "wire";
  place: PlaceInput;
  state: "learning" | "frozen" | "absent";
}
/**
 * Takes all biases away or brings them back; or joins each layer to the next again, and to no other.
 */
export interface Rewire {
  type: "rewire";
  change: "biases" | "plain";
}
/**
 * Numbers the neurons through, or takes their names away.
 */
export interface ToggleNames {
  type: "toggle_names";
}
export interface NameNeuron {
  type: "name_neuron";
  layer: number;
  neuron: number;
  name: string;
}
export interface ChooseData {
  type: "choose_data";
  data:
    | (NamedDataInput & {
      inputs?: never;
      reach?: never;
      targets?: never;
      test_inputs?: never;
      test_targets?: never;
    })
    | (InlineData & {
      name?: never;
      noise?: never;
      seed?: never;
      size?: never;
      test_share?: never;
    });
}
export interface NamedDataInput {
  /**
   * @maxItems 1000
   * @default []
   */
  edits?: SampleEdit[];
  name:
    | "and"
    | "or"
    | "xor"
    | "parity"
    | "circle"
    | "quadrants"
    | "blobs"
    | "moons"
    | "spiral"
    | "sine"
    | "surface"
    | "iris"
    | "penguins"
    | "penguins-2d"
    | "mnist"
    | "symmetry"
    | "encoder";
  /**
   * @default null
   */
  size?: number | null;
  /**
   * @default null
   */
  noise?: number | null;
  /**
   * @default null
   */
  test_share?: number | null;
  /**
   * @default 0
   */
  seed?: number;
  /**
   * @maxItems 5
   * @default []
   */
  features?: ("x1^2" | "x2^2" | "x1*x2" | "sin(x1)" | "sin(x2)")[];
}
export interface InlineData {
  /**
   * @maxItems 1000
   * @default []
   */
  edits?: SampleEdit[];
  inputs: [number[], ...number[][]];
  targets: [number[], ...number[][]];
  /**
   * @default []
   */
  test_inputs?: number[][];
  /**
   * @default []
   */
  test_targets?: number[][];
  /**
   * @maxItems 5
   * @default []
   */
  features?: ("x1^2" | "x2^2" | "x1*x2" | "sin(x1)" | "sin(x2)")[];
  /**
   * @default null
   */
  reach?: number | null;
}
export interface AdjustData {
  type: "adjust_data";
  /**
   * @default null
   */
  size?: number | null;
  /**
   * @default null
   */
  noise?: number | null;
  /**
   * @default null
   */
  test_share?: number | null;
  /**
   * @default false
   */
  next_seed?: boolean;
  /**
   * @default null
   */
  toggle_feature?: "x1^2" | "x2^2" | "x1*x2" | "sin(x1)" | "sin(x2)" | null;
}
export interface AddPoint {
  type: "add_point";
  x: number;
  y: number;
  answer: 0 | 1 | 2;
}
/**
 * The one nearest to this place.
 */
export interface ErasePoint {
  type: "erase_point";
  x: number;
  y: number;
}
/**
 * Without a place, checks every parameter.
 */
export interface CheckGradient {
  type: "check";
  /**
   * @default null
   */
  place?: PlaceInput | null;
  /**
   * @default 0.0001
   */
  epsilon?: number;
}
export interface CompareGradients {
  type: "gradients";
}
export interface SurveyLandscape {
  type: "landscape";
  /**
   * @default null
   */
  first?: PlaceInput | null;
  /**
   * @default null
   */
  second?: PlaceInput | null;
}
export interface Sweep {
  type: "sweep";
  over: "seeds" | "rates";
  /**
   * @default 100
   */
  trials?: number;
  /**
   * @default 1000
   */
  epochs?: number;
}
/**
 * Trains other runs from the same start, in place of the last race's. By default, the other optimisers.
 *
 * Each has its changes to `training`, and may have `dropout` and `init`.
 */
export interface Race {
  type: "race";
  /**
   * @default null
   */
  runs?:
    | [
      {
        [k: string]: unknown;
      },
      ...{
        [k: string]: unknown;
      }[],
    ]
    | null;
  /**
   * @default null
   */
  epochs?: number | null;
}
/**
 * Keeps the run as it now stands, to compare the next ones with.
 */
export interface Pin {
  type: "pin";
}
/**
 * Without a slot, all that are on show.
 */
export interface Unpin {
  type: "unpin";
  /**
   * @default null
   */
  slot?: number | null;
}
export interface TypeFormula {
  type: "set_formula";
  text: string;
}
export interface SetVariable {
  type: "set_variable";
  name: string;
  value: number;
}
export interface FreezeVariable {
  type: "freeze_variable";
  name: string;
  frozen: boolean;
}
/**
 * Shows a neuron of the step on show as its gates.
 */
export interface Unfold {
  type: "unfold";
  place: PlaceInput;
  /**
   * @default "C"
   */
  cost?: string;
}
/**
 * Goes back to the network.
 */
export interface Fold {
  type: "fold";
}
/**
 * With `aided`, the formula stays on show, without its result.
 */
export interface Ask {
  type: "ask";
  value: ValueInput | GateValue;
  /**
   * @default false
   */
  sign_only?: boolean;
  /**
   * @default false
   */
  aided?: boolean;
}
/**
 * Layer 1 is the first after the input. Neurons, sources and the batch's samples count from 0.
 */
export interface ValueInput {
  kind: "activation" | "delta" | "error" | "weight" | "bias";
  layer: number;
  neuron: number;
  /**
   * @default 0
   */
  source?: number;
  /**
   * @default 1
   */
  back?: number;
  /**
   * @default 0
   */
  sample?: number;
}
/**
 * Without a mistake, draws one: the teacher's screen is on the wall.
 */
export interface PlantMistake {
  type: "plant_mistake";
  /**
   * @default null
   */
  mistake?: "sign" | "no_slope" | "twice" | "one_path" | "transpose" | "too_early" | "factor" | "bias" | null;
}
/**
 * `collect` ends a round and gives the hints, but not the value. `withdraw` ends the question.
 *
 * With `poll`, it is ignored once that round is over, so that a doubled or late one does no harm.
 */
export interface Conduct {
  type: "collect" | "another_round" | "reveal" | "withdraw";
  /**
   * @default null
   */
  poll?: number | null;
}
/**
 * A number as it was typed, a sign or a mistake. `poll` keeps a late answer out of the next round.
 */
export interface Answer {
  type: "answer";
  poll: number;
  text: string;
}
/**
 * The same network with friendly numbers of its own. Without a number, draws one.
 */
export interface FreshNumbers {
  type: "fresh_numbers";
  /**
   * @default null
   */
  number?: number | null;
}
/**
 * The next question of a practice, or else the first one about fresh numbers.
 */
export interface Practise {
  type: "practise";
  /**
   * @default "layers"
   */
  notation?: "layers" | "neurons" | "classic" | "partials";
  /**
   * @default null
   */
  number?: number | null;
}
/**
 * The notation is that of the teacher's language, so that pupils of every language see what she sees.
 */
export interface StartClass {
  type: "start_class";
  /**
   * @default "layers"
   */
  notation?: "layers" | "neurons" | "classic" | "partials";
}
export interface EndClass {
  type: "end_class";
}
/**
 * Opens the class to newcomers, or closes it. Pupils who are in can always come back.
 */
export interface Admit {
  type: "admit";
  newcomers: boolean;
}
export interface CallBack {
  type: "call_back";
}
/**
 * The words of the lesson that are on the teacher's screen.
 */
export interface Tell {
  type: "tell";
  /**
   * @maxItems 2
   */
  texts: TextInput[];
}
export interface TextInput {
  en: string;
  /**
   * @default null
   */
  de?: string | null;
  /**
   * @default null
   */
  cs?: string | null;
}
