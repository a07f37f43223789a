fn main() -> std::process::ExitCode {
    git_aidlc::cli::main()
}
