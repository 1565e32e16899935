//! What it means for two contestants to give the same value.

use serde_json::Value;

/// Whether two readings of the arguments `sent` are equal, with `1` equal to `1.0`.
///
/// `theirs` may leave out a member that was not sent, since only toolcast fills in defaults.
pub fn same_value(ours: &Value, theirs: &Value, sent: &Value) -> bool {
    match (ours, theirs) {
        (Value::Object(left), Value::Object(right)) => left.keys().chain(right.keys()).all(|key| {
            let (ours, theirs) = (&ours[key], &theirs[key]);
            let unsent = sent.is_object() && sent.get(key).is_none();
            (unsent && theirs.is_null()) || same_value(ours, theirs, &sent[key])
        }),
        (Value::Array(left), Value::Array(right)) => {
            left.len() == right.len()
                && (0..left.len()).all(|at| same_value(&left[at], &right[at], &sent[at]))
        }
        (Value::Number(left), Value::Number(right)) if left.is_f64() || right.is_f64() => {
            left.as_f64() == right.as_f64()
        }
        _ => ours == theirs,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::same_value;

    #[test]
    fn only_defaults_and_the_spelling_of_numbers_may_differ() {
        let sent = json!({"a": [1]});
        assert!(same_value(&json!({"a": [1.0], "b": 5}), &json!({"a": [1], "b": null}), &sent));
        assert!(!same_value(&json!({"a": [1]}), &json!({"a": [2]}), &sent));
        assert!(!same_value(&json!({"a": [1]}), &json!({"a": [1, 1]}), &sent));
        assert!(!same_value(&json!({"a": [1]}), &json!({}), &sent));
        assert!(!same_value(&json!({}), &json!({"a": [1]}), &sent));
    }
}
