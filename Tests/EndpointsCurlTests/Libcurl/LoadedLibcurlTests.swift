#if os(Linux)
  import Foundation
  import TestSupport
  import Testing

  struct LoadedLibcurlTests {
    /// Scripts/test-libcurls.py sets it, to a text such as `libcurl/8.5.0 OpenSSL/`.
    private static let expected = ProcessInfo.processInfo.environment["ENDPOINTS_EXPECTED_LIBCURL"]

    @Test(.enabled(if: expected != nil))
    func isTheExpectedBuildHereAndInAChildProcess() async throws {
      try #require(LoadedLibcurl.name.hasPrefix(#require(Self.expected)))
      await #expect(processExitsWith: .success) {
        precondition(Self.expected.map(LoadedLibcurl.name.hasPrefix) == true)
      }
      // The script fails a run that lacks this line.
      print("Loaded \(LoadedLibcurl.name)")
    }
  }
#endif
