-- Slurm's own fair shares need a database. This needs none: each job that a learner already has in
-- the queue puts their next one further back, so everyone's first job goes before anyone's second.

local NO_NICE = 2147483648 -- Slurm stores a nice value of 0 as this number.
local PLACES_BACK = 10000
local RUNNING = 1 -- Only a pending job has a lower state.

function slurm_job_submit(job, partitions, user)
    local earlier = job.array_inx and 1 or 0 -- An array is many jobs.
    for _, other in pairs(slurm.jobs) do
        if other.user_id == user and other.job_state % 256 <= RUNNING then
            earlier = earlier + 1
        end
    end
    if earlier > 0 then
        job.nice = NO_NICE + PLACES_BACK * earlier
    end
    return slurm.SUCCESS
end

function slurm_job_modify(job, record, partitions, user)
    return slurm.SUCCESS
end
