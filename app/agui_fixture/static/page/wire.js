// Sends the app's agent traffic to the fixture, and hands each run to the app one step at a time.

/** @param {Attached.Config} config @param {Attached.Clock} clock @param {Attached.Screen} screen @param {Attached.Listener} listener */
// biome-ignore lint/correctness/noUnusedVariables: page.js calls it.
function createWire(config, clock, screen, listener) {
  const STEPS = "application/x-ndjson";
  // A dev server's overlay and a monitoring script write whenever something happens, and change none of the app's data.
  const BYSTANDERS = [
    /^https?:\/\/[^/]+\/(__next|__vite|__nuxt|_vercel\/(speed-)?insights\/|cdn-cgi\/rum)/,
    /^https?:\/\/[^/]*\b(posthog|google-analytics|segment|amplitude|mixpanel|datadoghq|nr-data|bugsnag)\.(com|io|eu|net)\//,
    /[?&]sentry_key=/,
  ];
  const nativeFetch = fetch.bind(window);
  const sockets = createSockets(config, clock);
  /** @typedef {{held?: string, busy?: Promise<unknown>, wake?: () => void}} Stream */
  /** @type {Set<Stream>} */
  const streams = new Set();
  const state = {
    runs: 0,
    /** The app's own requests since the last frame. @type {Attached.Call[]} */
    calls: [],
    /** @type {unknown} */
    firstInput: undefined,
    /** @type {unknown} */
    info: undefined,
    /** Why a run could not be sent to the fixture. */
    unreachable: "",
    /** A request that carried the user's text and was not a run. */
    otherSend: "",
    refused: "",
    refusals: 0,
    viaRuntime: false,
    onChannel: false,
  };

  /** @param {unknown} text */
  function parse(text) {
    try {
      return JSON.parse(String(text));
    } catch {}
  }

  /** What an agent request is. @param {string} method @param {URL} url @param {unknown} text */
  function recognise(method, url, text) {
    const [place, { patterns }] = [url.origin + url.pathname, config];
    if (place.startsWith(`${config.server}/`) && !place.includes("/agent-ui-debug-fixture/")) return;
    const body = parse(text);
    const envelope = new RegExp(patterns.envelope).test(body?.method);
    const match = place.match(patterns.url) ?? (method === "POST" ? place.match(patterns.route) : null);
    const isInput = (body?.runId !== undefined || body?.run_id !== undefined) && body.messages !== undefined;
    if (!match && !envelope && !isInput) return;
    const below = match?.[1] ?? "";
    const isInfo = below === "/info" || body?.method === "info";
    const mayRun = method === "POST" && /^$|\/run$/.test(envelope ? body.method : below);
    return {
      below,
      isInfo,
      mayRun,
      input: envelope ? body.body : body,
      isGraphQl: Boolean(body?.operationName),
    };
  }

  /** The app's own runtime knows its agents and features. It answers on one of two routes. @param {Request} request */
  async function learnInfo(request) {
    const post = { method: "POST", headers: request.headers, body: '{"method":"info"}' };
    post.headers = new Headers([...request.headers, ["content-type", "application/json"]]);
    const signal = AbortSignal.timeout(30_000);
    const ask = (/** @type {Request} */ one) =>
      nativeFetch(one, { signal })
        .then((reply) => reply.json())
        .catch(() => {});
    let info = await ask(request.clone());
    if (!info?.agents && request.method === "GET")
      info = await ask(new Request(request.url.replace(/\/info\b/, ""), post));
    if (!info?.agents) return;
    state.info = info;
    const trial = `${config.server}/trials/${encodeURIComponent(config.trial)}`;
    await nativeFetch(`${trial}/info`, { method: "POST", body: JSON.stringify(info) });
  }

  /** @param {Response} reply @returns {AsyncGenerator<Attached.Step>} */
  async function* stepsOf(reply) {
    let rest = "";
    for await (const text of /** @type {any} */ (reply.body).pipeThrough(new TextDecoderStream())) {
      const lines = (rest + text).split("\n");
      rest = lines.pop() ?? "";
      for (const line of lines) yield JSON.parse(line);
    }
  }

  /** Resolves with the response that the app sees, and goes on feeding it. @param {Response} reply @param {Stream} stream @param {AbortController} leaving */
  function play(reply, stream, leaving) {
    return new Promise((resolve, reject) => {
      /** @type {ReadableStreamDefaultController<Uint8Array> | undefined} */
      let feed;
      const body = new ReadableStream({
        start: (controller) => {
          feed = controller;
        },
        // An app that stops reading has left, as if it had aborted.
        cancel: () => leaving.abort(),
      });
      /** @param {unknown} error */
      function finish(error = undefined) {
        if (error) feed?.error(error);
        else feed?.close();
        feed = undefined;
        streams.delete(stream);
        reject(error);
      }
      leaving.signal.addEventListener("abort", () => finish(leaving.signal.reason));
      /** @type {ReturnType<typeof sockets.expect> | undefined} */
      let socket;
      const run = async () => {
        for await (const step of stepsOf(reply)) {
          if (config.held) await listener.admit(step);
          stream.held = step.hold;
          stream.wake?.();
          if (step.channel) {
            const { credentials } = step.channel;
            socket = sockets.expect(step.channel, () => stop(credentials));
            state.onChannel = true;
            resolve(Response.json(credentials));
          } else if (step.status)
            resolve(new Response([204, 205, 304].includes(step.status) ? null : body, step));
          if (step.events) await socket?.push(step.events);
          for (const [position, piece] of (step.data ?? []).entries()) {
            if (position) await clock.idle();
            feed?.enqueue(Uint8Array.from(piece, (char) => char.charCodeAt(0)));
          }
          // This is how Chromium tells a page that its connection broke.
          if (step.end) finish(step.end === "dropped" ? new TypeError("network error") : undefined);
          stream.busy = listener.step(step);
          await stream.busy;
          if (step.channel && !(await socket?.opened()))
            state.unreachable = "The app did not join the Intelligence channel. Use --transport sse.";
        }
      };
      const playing = run().catch(finish);
      playings.add(playing);
      playing.then(() => playings.delete(playing));
    });
  }
  /** @type {Set<Promise<void>>} */
  const playings = new Set();

  /** @param {Request} request @param {string | undefined} body @param {NonNullable<ReturnType<typeof recognise>>} to */
  async function redirect(request, body, to) {
    if (to.isGraphQl) {
      state.unreachable =
        "The app speaks CopilotKit's GraphQL protocol, not AG-UI. It needs CopilotKit 1.50 or later.";
      throw new TypeError("Failed to fetch");
    }
    // While a turn of the real agent is recorded, the driver says which requests go to it.
    if (
      globalThis.aguiFixtureIsLive &&
      (await aguiFixtureIsLive?.(request.method, request.url, body ?? ""))
    ) {
      state.runs += Number(to.mayRun);
      return nativeFetch(request);
    }
    state.viaRuntime ||= to.isInfo || Boolean(to.below);
    if (to.isInfo && config.asksInfo && !state.info) await learnInfo(request);
    const leaving = new AbortController();
    request.signal.addEventListener("abort", () => leaving.abort(request.signal.reason));
    request.signal.throwIfAborted();
    const query = to.mayRun
      ? `?stepped&answer=${listener.answer()}${listener.isOpening(to.input) ? "&opening" : ""}`
      : new URL(request.url).search.replace(/(?<=[?&])(?!agentId=)[^&]*/g, "");
    // The app's headers and cookies are for its own backend.
    const reply = await nativeFetch(config.target + to.below + query, {
      method: request.method,
      body,
      signal: leaving.signal,
    }).catch((error) => {
      if (to.mayRun && !leaving.signal.aborted)
        state.unreachable = `The page could not call the fixture at ${config.server}. Check that it runs, and allows the origin ${origin}.`;
      throw error;
    });
    if (reply.headers.get("content-type") !== STEPS) {
      state.refusals += Number(to.mayRun && !reply.ok);
      if (to.mayRun && !reply.ok)
        state.refused =
          (
            await reply
              .clone()
              .json()
              .catch(() => {})
          )?.message ?? "";
      if (/stop/.test(to.below || parse(body)?.method)) expectMore();
      clock.track(reply.clone().arrayBuffer(), 2000);
      return reply;
    }
    state.runs++;
    state.firstInput ??= to.input;
    const stream = {};
    streams.add(stream);
    return play(reply, stream, leaving);
  }

  /** Passes on a Stop that came over the channel. @param {Attached.Channel["credentials"]} run */
  function stop({ threadId, runId }) {
    const body = JSON.stringify({ method: "agent/stop", params: { threadId }, body: { runId } });
    expectMore();
    clock.track(nativeFetch(config.target, { method: "POST", body }), 2000);
  }

  /** After a Stop or a release, a held stream is about to go on. */
  function expectMore(gate = "") {
    for (const stream of streams)
      if (stream.held && (!gate || stream.held === gate))
        clock.track(new Promise((resolve) => Object.assign(stream, { wake: resolve })), 2000);
  }

  /** Notes one of the app's own requests. Says whether it must stay in the page. @param {string} method @param {URL} url */
  function keeps(method, url, body = "", ambient = clock.isAmbient(), action = "") {
    const reads = ["GET", "HEAD"].includes(method);
    const sent = `${body} ${[...new URLSearchParams(body).values(), ...url.searchParams.values()].join(" ")}`;
    const carries = (/** @type {string} */ text) =>
      sent.includes(text) || sent.includes(JSON.stringify(text).slice(1, -1));
    const fits = (/** @type {Attached.Config["calls"][number]} */ call) =>
      call.path === url.pathname && (call.method ?? method) === method && carries(call.body_has ?? "");
    const matches = config.calls.flatMap((call, position) => (fits(call) ? [position] : []));
    const path = url.pathname.slice(0, 200);
    // GraphQL, JSON-RPC and Next's server actions send every kind of write to one path.
    const json = parse(body);
    const named =
      action || json?.operationName || (json?.jsonrpc ? json.method : json?.variables && json.query);
    const [digest, operation] = [screen.digest(url.search + body), named ? screen.digest(String(named)) : ""];
    ambient ||= BYSTANDERS.some((pattern) => pattern.test(url.href));
    if (!reads || matches.length) state.calls.push({ method, path, operation, digest, matches, ambient });
    if (
      config.allowWrites.some((allowed) => url.pathname.startsWith(allowed) || url.href.startsWith(allowed))
    )
      return false;
    // A request with the user's message in it may start an agent that does not speak AG-UI.
    const sends = listener.typed().some(carries);
    if (sends) state.otherSend ||= `${method} ${path}`;
    return sends || (!reads && config.keepWrites && listener.typed().length + state.runs > 0);
  }

  /** Most backends answer a write with the thing that was written. A second click lands before that answer. @param {string} body */
  async function localAnswer(body) {
    await new Promise((resolve) => setTimeout(resolve, 100));
    return Response.json({
      id: "fixture",
      ok: true,
      success: true,
      ...(body.startsWith("{") && parse(body)),
    });
  }

  globalThis.fetch = (resource, options) => {
    const ambient = clock.isAmbient();
    const waitMs = ambient && listener.typed().length ? 0 : 3000;
    const answer = async () => {
      const request = new Request(resource, options);
      const [{ method }, url] = [request, new URL(request.url)];
      const plain = typeof options?.body === "string" ? options.body : undefined;
      const body = plain ?? (request.body ? await request.clone().text() : undefined);
      const to = url.protocol.startsWith("http") ? recognise(method, url, body) : undefined;
      // An app that loops is left waiting.
      if (to?.mayRun && state.runs + state.refusals >= config.mostRuns) {
        streams.add({ held: "loop" });
        return new Promise(() => {});
      }
      if (to) {
        const redirected = redirect(request, body, to);
        clock.track(redirected, 60_000);
        return redirected;
      }
      if (keeps(method, url, body, ambient, request.headers.get("next-action") ?? ""))
        return localAnswer(body ?? "");
      const reply = nativeFetch(request);
      const endless = (/** @type {Response} */ { headers }) =>
        /stream/.test(headers.get("content-type") ?? "");
      if (waitMs)
        clock.track(
          reply.then((got) => (endless(got) ? undefined : got.clone().arrayBuffer())),
          waitMs,
        );
      return reply;
    };
    // Reading a body takes a task, in which the page must not seem to be idle.
    if (waitMs && typeof options?.body !== "string") clock.track(new Response(" ").text(), 100);
    return answer();
  };

  const sendBeacon = navigator.sendBeacon.bind(navigator);
  navigator.sendBeacon = (address, data) => {
    const [url, body] = [new URL(address, document.baseURI), typeof data === "string" ? data : ""];
    if (!recognise("POST", url, body)) return keeps("POST", url, body, true) || sendBeacon(address, data);
    state.unreachable = `POST ${url.pathname} is a beacon, so it could not be sent to the fixture. It was stopped.`;
    return true;
  };

  const sendFrame = WebSocket.prototype.send;
  WebSocket.prototype.send = function (data) {
    const text = typeof data === "string" && !sockets.isOurs(this) ? data : "";
    if (
      (/"run(Id|_id)"/.test(text) && text.includes('"messages"')) ||
      listener.typed().some((typed) => text.includes(typed))
    )
      state.unreachable =
        "A run went over a WebSocket, so it could not be sent to the fixture. It was stopped.";
    else sendFrame.call(this, data);
  };

  /** Waits until every stream has ended or is held. */
  async function drained() {
    while (playings.size > [...streams].filter(({ held }) => held && held !== "loop").length)
      await clock.sleep(1);
    await Promise.all([...streams].map((stream) => stream.busy));
  }

  return { state, streams, drained, expectMore, recognise, keeps, localAnswer, nativeFetch };
}
