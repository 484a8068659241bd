local Script = {}

-- These show in the inspector, where each object can have its own values.
Script.fields = {
	speed = field.number(30, { unit = "°/s", doc = "How fast it turns." }),
}

-- Runs 60 times a second. Scripts can also have start, stop, message,
-- contact_enter, contact_leave, trigger_enter and trigger_leave.
function Script:update(seconds: number)
	self.object:rotate(vector.create(0, self.speed * seconds, 0))
end

return Script
