fn main() {
    toolcast_codegen::Builder::new("schemas").partial("write_file").answer("report").build();
}
