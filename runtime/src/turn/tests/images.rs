//! An image goes only where the provider takes it, and under its true type.

use super::formats::{two_calls, written};
use super::*;
use crate::provider::Provider::{Anthropic, Bedrock, Gemini, GeminiInteractions, OpenAiResponses};

fn png(side: u32, bytes: usize) -> Vec<u8> {
    let mut file =
        [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR".as_slice(), &side.to_be_bytes(), &[0, 0, 0, 1]].concat();
    file.resize(bytes, 0);
    file
}

fn sent(provider: Provider, label: &str, bytes: impl Into<Vec<u8>>) -> String {
    written(provider, &Ok(Reply::image(label, bytes.into())))
}

#[test]
fn an_images_bytes_say_what_it_is() {
    for provider in [Anthropic, Bedrock, Gemini, GeminiInteractions, OpenAiResponses] {
        for label in ["image/png", "image/jpg", ""] {
            let message = sent(provider, label, *b"\xff\xd8\xff\xe0\0\x10JFIF\0\x01");
            assert!(message.contains("jpeg") && !message.contains("not shown"), "{message}");
        }
        for other in ["<html>Not found</html>", "iVBORw0KGgoAAAANSUhEUg", "II*\0 a TIFF file", ""] {
            assert!(
                sent(provider, "image/png", other).contains("not shown"),
                "{provider}: {other}"
            );
        }
    }
    assert!(sent(Gemini, "image/png", "GIF89a").contains("not shown"));
}

#[test]
fn an_image_that_is_too_large_becomes_a_note() {
    let is_sent = |provider, image| !sent(provider, "image/png", image).contains("not shown");
    for (provider, limit) in [
        (Anthropic, 3_750_000),
        (Bedrock, 3_750_000),
        (Gemini, 7_000_000),
        (OpenAiResponses, 15_000_000),
    ] {
        assert!(
            is_sent(provider, png(8000, 100)) && !is_sent(provider, png(1, limit + 1)),
            "{provider}"
        );
        assert_eq!(is_sent(provider, png(8001, 100)), limit > 3_750_000, "{provider}");
    }
    assert!(is_sent(Anthropic, png(1, 3_750_000)));
}

#[test]
fn a_call_from_code_execution_gets_only_text() {
    for (caller, images) in [("direct", 2), ("code_execution_20260120", 0)] {
        let call =
            format!(r#""name":"act_now","input":{{"how":"image"}},"caller":{{"type":"{caller}"}}"#);
        let response = two_calls(Anthropic, "").0.replace(r#""name":"add","input":{"a":1}"#, &call);
        let (outcome, _) = run(Anthropic, &response);
        assert_eq!(outcome.messages()[1].as_json().matches("base64").count(), images);
    }
}
