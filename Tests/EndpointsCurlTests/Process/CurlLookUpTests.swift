#if os(Linux)
  import Foundation
  import TestSupport
  import Testing
  @testable import EndpointsCurl

  struct CurlLookUpTests {
    /// Answers every name itself, with 127.0.0.1. A name that starts with "slow" takes ten minutes.
    private static let source = """
      #include <netdb.h>
      #include <netinet/in.h>
      #include <stdlib.h>
      #include <string.h>
      #include <unistd.h>

      static _Atomic int failure, slow;

      int fake_fail_with(int code) { return failure = code; }
      int fake_slow_have_begun(int count) { return slow >= count; }

      int getaddrinfo(const char *name, const char *service, const struct addrinfo *hints,
                      struct addrinfo **result) {
        if (name && strncmp(name, "slow", 4) == 0) {
          slow++;
          for (int second = 0; second < 600; second++) sleep(1);
          return EAI_AGAIN;
        }
        if (failure) return failure;
        if (hints && hints->ai_family == AF_INET6) return EAI_NONAME;
        struct { struct addrinfo info; struct sockaddr_in address; } *answer;
        if (!(answer = calloc(1, sizeof *answer))) return EAI_MEMORY;
        answer->address.sin_family = answer->info.ai_family = AF_INET;
        answer->address.sin_port = htons(service ? atoi(service) : 0);
        answer->address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
        answer->info.ai_socktype = SOCK_STREAM;
        answer->info.ai_addr = (struct sockaddr *)&answer->address;
        answer->info.ai_addrlen = sizeof answer->address;
        *result = &answer->info;
        return 0;
      }

      void freeaddrinfo(struct addrinfo *info) { free(info); }

      """

    private static let build = Task {
      let folder = try ScratchFolder()
      try folder.write(source, to: "fake.c")
      let outcome = try await ChildProcess.run(
        ["cc", "-shared", "-fPIC", "-o", "fake.so", "fake.c"], in: folder.url)
      guard outcome.status == 0 else { throw SetupError("cc failed.\n\(outcome.errors)") }
      return folder
    }

    private func run(_ scenario: String, code: Int32 = 0) async throws -> ProbeRun {
      try await ProbeRun(
        scenario, ["port": Nginx.shared.port(.cleartext), "code": code],
        environment: ["LD_PRELOAD": Self.build.value.file("fake.so").path], timeout: .seconds(60))
    }

    @Test(arguments: [EAI_AGAIN, EAI_NONAME])
    func aFailedLookUpIsNotRemembered(code: Int32) async throws {
      let run = try await run("failedLookUp", code: code)
      #expect(try run.text("first") == "connectionFailed")
      #expect(try run.text("second") == "true")
    }

    @Test func abandonedLookUpsDoNotHoldUpAHealthyHost() async throws {
      let run = try await run("abandonedLookUps")
      #expect(try run.number("timeouts") == 25)
      #expect(try run.text("healthy") == "true")
    }

    @Test func aSlowLookUpDoesNotKeepADroppedExecutorsThread() async throws {
      guard Libcurl.linked.canDropLookups else {
        return print("Skipped \(#function): \(LoadedLibcurl.name) cannot let go of a look-up.")
      }
      #expect(try await run("dropDuringLookUp").text("ended") == "true")
    }

    @Test func aSlowLookUpDoesNotHoldUpTheExit() async throws {
      let outcome = try await run("exitDuringLookUp").outcome
      #expect(outcome.status == 7, "\(outcome.errors)")
    }
  }
#endif
