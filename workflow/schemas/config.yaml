$schema: https://json-schema.org/draft/2020-12/schema
description: The workflow's config. config/config.yaml explains each key.
type: object
additionalProperties: false
properties:
  datasets:
    type: array
    uniqueItems: true
    items: { $ref: "#/$defs/dataset" }
  tables:
    type: object
    propertyNames: { type: string }
    additionalProperties:
      type: object
      additionalProperties: false
      required: [label]
      dependentRequired: { url: [sha256] }
      properties:
        path: &text { type: string }
        url: { type: string, pattern: "^https?://" }
        sha256: { type: string, pattern: "^[0-9a-fA-F]{64}$" }
        label: *text
        positive: *text
        independent: { type: boolean }
        drop: &texts { type: array, items: *text }
        keep: *texts
        group: *texts
        numeric: *texts
        keep_spelling: *texts
        categorical: *texts
        separator: *text
        decimal: { enum: [".", ","] }
        encoding: *text
        header: { type: integer, minimum: 0 }
        sheet: *text
  learners: &learners
    type: array
    uniqueItems: true
    items: { $ref: "#/$defs/learner" }
  own_learners:
    type: object
    propertyNames: { type: string }
    additionalProperties:
      type: object
      additionalProperties: false
      properties:
        estimator: { type: array, minItems: 1, items: *text }
        like: { $ref: "#/$defs/learner" }
        options: { type: object, propertyNames: *text }
        grid:
          type: object
          propertyNames: *text
          additionalProperties: { type: array, minItems: 1, uniqueItems: true }
        subsets:
          type: object
          additionalProperties: false
          properties:
            sizes: { type: array, minItems: 1, items: { type: number, exclusiveMinimum: 0, exclusiveMaximum: 1 } }
            n_estimators: &count { type: integer, minimum: 1 }
  own_bounds:
    type: object
    propertyNames: { type: string }
    additionalProperties:
      type: object
      additionalProperties: false
      required: [function, like]
      properties:
        function: *text
        like: *text
  splits: *count
  train_share: &share { type: number, exclusiveMinimum: 0, exclusiveMaximum: 1 }
  members: *count
  seed: { type: integer, minimum: 0 }
  delta: { type: number, exclusiveMinimum: 0, maximum: 1 }
  abstain_cost: { type: number, minimum: 0, maximum: 1 }
  scaling: { enum: [none, pilot] }
  pilot_size: *count
  claims:
    type: array
    uniqueItems: true
    items: { $ref: "#/$defs/claim" }
  coverage_samples: *count
  figure_width: { type: number, minimum: 5, maximum: 12 }
  published: { enum: [none, default, full] }
  source: { enum: [bundled, uci] }
  mirror: { type: [string, "null"] }
  per_dataset:
    type: object
    propertyNames: { $ref: "#/$defs/any_dataset" }
    additionalProperties:
      type: object
      additionalProperties: false
      properties:
        learners: *learners
        splits: *count
        train_share: *share
        max_rows: { type: integer, minimum: 2 }
        sample_sizes: { type: array, uniqueItems: true, items: { type: integer, minimum: 2 } }

# The allowed names are filled in from the data catalogue and the tables of learners and claims.
$defs:
  dataset: { type: string }
  any_dataset: { type: string }
  learner: { type: string }
  claim: { type: string }
