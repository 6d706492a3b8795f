-- Every request has a thread of its own.
local prefix, count = tostring({}):sub(-8) .. os.time(), 0
local headers = { ["Content-Type"] = "application/json", ["Accept"] = "text/event-stream" }

request = function()
  count = count + 1
  local body = '{"threadId":"' .. prefix .. "-" .. count .. '","runId":"run-' .. count .. '","state":{},'
    .. '"messages":[{"id":"u1","role":"user","content":"go"}],"tools":[],"context":[],"forwardedProps":{}}'
  return wrk.format("POST", nil, headers, body)
end
