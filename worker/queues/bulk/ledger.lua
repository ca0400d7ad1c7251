-- Every change to the ledger, each one atomic. ARGV[1] names it. Times are Redis's own.

local VERSION = '1'
local ASSEMBLY = 'assembly' -- the last piece of a job; the others are its chunks' numbers
local TURNS, SIZES, ENDED = 'fanyi:jobs:turns', 'fanyi:jobs:sizes', 'fanyi:jobs:ended'
local LEAST_SIZE = 65536 -- so that the storage limit also bounds the number of jobs
local MODEL_SECONDS = 60

local clock = redis.call('TIME')
local now = clock[1] + clock[2] / 1e6

local function job_key(id) return 'fanyi:job:' .. id end
local function todo_key(id) return 'fanyi:job:' .. id .. ':todo' end
local function owner_key(owner) return 'fanyi:jobs:of:' .. owner end
local function model_key(model) return 'fanyi:jobs:model:' .. model end
local function field(id, name) return redis.call('HGET', job_key(id), name) end
local function unfinished(id) return redis.call('EXISTS', todo_key(id)) == 1 end

local function jobs_of(owner)
  local ids = {}
  for _, id in ipairs(redis.call('ZRANGE', owner_key(owner), 0, -1)) do
    if redis.call('EXISTS', job_key(id)) == 1 then
      table.insert(ids, id)
    else
      redis.call('ZREM', owner_key(owner), id)
    end
  end
  return ids
end

local function keep(id, size)
  local milliseconds, list = tonumber(field(id, 'keep')), owner_key(field(id, 'owner'))
  redis.call('HSET', SIZES, id, math.max(size, LEAST_SIZE))
  redis.call('PEXPIRE', job_key(id), milliseconds)
  redis.call('PEXPIRE', todo_key(id), milliseconds)
  if redis.call('PTTL', list) < milliseconds then redis.call('PEXPIRE', list, milliseconds) end
end

local function start_over(id)
  for chunk = 1, tonumber(field(id, 'chunks')) do
    redis.call('HDEL', job_key(id), 'result:' .. chunk, 'tries:' .. chunk)
    redis.call('ZADD', todo_key(id), 0, chunk)
  end
  redis.call('ZREM', todo_key(id), ASSEMBLY)
  redis.call('HDEL', job_key(id), 'model', 'segments_done', 'chunks_done', 'tries:' .. ASSEMBLY)
end

-- Whether this piece is still to be done, and with this model.
local function is_open(id, piece, model)
  return redis.call('ZSCORE', todo_key(id), piece) and field(id, 'model') == model
end

-- The piece whose lease ran out first; one never leased has the score 0.
local function claim_from(id, model, lease)
  local pinned = field(id, 'model')
  if field(id, 'version') ~= VERSION then return end
  if pinned and pinned ~= model then
    if redis.call('EXISTS', model_key(pinned)) == 1 then return end
    start_over(id) -- no worker has that model now, and one file never mixes two
    pinned = false
  end
  local piece = redis.call('ZRANGEBYSCORE', todo_key(id), '-inf', now, 'LIMIT', 0, 1)[1]
  if not piece then return end
  if not pinned then
    redis.call('HSET', job_key(id), 'model', model, 'state', 'running', 'started', now)
  end
  redis.call('ZADD', todo_key(id), now + lease, piece)
  local tries = redis.call('HINCRBY', job_key(id), 'tries:' .. piece, 1)
  return { piece, tries, field(id, 'record'), field(id, 'glossary'), field(id, 'chunk:' .. piece) }
end

local steps = {}

function steps.room(owner, size, max_jobs, max_size)
  local waiting, stored = 0, math.max(tonumber(size), LEAST_SIZE)
  for _, id in ipairs(jobs_of(owner)) do
    if unfinished(id) then waiting = waiting + 1 end
  end
  if waiting >= tonumber(max_jobs) then return 'too-many' end
  local sizes = redis.call('HGETALL', SIZES)
  for index = 1, #sizes, 2 do
    if redis.call('EXISTS', job_key(sizes[index])) == 1 then
      stored = stored + sizes[index + 1]
    else
      redis.call('HDEL', SIZES, sizes[index])
    end
  end
  return stored > tonumber(max_size) and 'full' or 'ok'
end

-- The job's hash has just been written, in the same transaction.
function steps.admit(id, owner, size, max_jobs, max_size)
  local room = steps.room(owner, size, max_jobs, max_size)
  if room ~= 'ok' then
    redis.call('DEL', job_key(id))
    return room
  end
  redis.call('HSET', job_key(id), 'state', 'waiting', 'created', now)
  start_over(id)
  redis.call('ZADD', owner_key(owner), 0, id)
  redis.call('ZADD', TURNS, 'NX', 0, owner)
  keep(id, tonumber(size))
  return room
end

function steps.has_work()
  for _, owner in ipairs(redis.call('ZRANGE', TURNS, 0, -1)) do
    for _, id in ipairs(jobs_of(owner)) do
      if unfinished(id) then return 1 end
    end
    redis.call('ZREM', TURNS, owner)
  end
  return 0
end

-- Owners take turns, and so do one owner's jobs.
function steps.claim(model, lease)
  if steps.has_work() == 0 then return end
  redis.call('SET', model_key(model), 1, 'EX', MODEL_SECONDS)
  for _, owner in ipairs(redis.call('ZRANGE', TURNS, 0, -1)) do
    for _, id in ipairs(jobs_of(owner)) do
      local claimed = unfinished(id) and claim_from(id, model, lease)
      if claimed then
        redis.call('ZADD', TURNS, now, owner)
        redis.call('ZADD', owner_key(owner), now, id)
        return claimed
      end
    end
  end
end

function steps.renew(id, piece, model, lease)
  redis.call('SET', model_key(model), 1, 'EX', MODEL_SECONDS)
  if is_open(id, piece, model) then redis.call('ZADD', todo_key(id), now + lease, piece) end
end

-- Its jobs then start again with the new model at once, unless a worker still has it.
function steps.retire(model) redis.call('DEL', model_key(model)) end

-- The first result for a chunk stands, so doing one twice is harmless.
function steps.store(id, piece, model, result, segments)
  if not is_open(id, piece, model) then return end
  redis.call('HSET', job_key(id), 'result:' .. piece, result)
  redis.call('HINCRBY', job_key(id), 'segments_done', segments)
  if redis.call('HINCRBY', job_key(id), 'chunks_done', 1) == tonumber(field(id, 'chunks')) then
    redis.call('ZADD', todo_key(id), 0, ASSEMBLY)
  end
  redis.call('ZREM', todo_key(id), piece)
end

-- Keeps the outcome, and nothing of the input.
function steps.finish(id, piece, model, state, ...)
  if not is_open(id, piece, model) then return end
  local outcome, size = { ... }, 0
  for _, value in ipairs(outcome) do size = size + #value end
  redis.call('HSET', job_key(id), 'state', state, unpack(outcome))
  redis.call('HDEL', job_key(id), 'input', 'glossary', 'tries:' .. ASSEMBLY)
  for chunk = 1, tonumber(field(id, 'chunks')) do
    redis.call('HDEL', job_key(id), 'chunk:' .. chunk, 'result:' .. chunk, 'tries:' .. chunk)
  end
  redis.call('DEL', todo_key(id))
  keep(id, size)
  if field(id, 'announce') == '1' then redis.call('SADD', ENDED, id) end
end

function steps.remove(id, owner, even_if_ended)
  if field(id, 'owner') ~= owner then return 'unknown' end
  if even_if_ended ~= '1' and not unfinished(id) then return 'ended' end
  redis.call('DEL', job_key(id), todo_key(id))
  redis.call('ZREM', owner_key(owner), id)
  redis.call('HDEL', SIZES, id)
  redis.call('SREM', ENDED, id)
  return 'ok'
end

function steps.read(id, ...)
  local values = redis.call('HMGET', job_key(id), ...)
  return { tostring(now), redis.call('PTTL', job_key(id)), values }
end

steps.list = jobs_of

return steps[ARGV[1]](unpack(ARGV, 2))
